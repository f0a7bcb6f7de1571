#pragma once

// An answer in a file never passes through the device, so the device names what kernels returned
// to the host, and grade looks for the answer among those.

#include <string>
#include <string_view>

namespace warpgrade::channel {

/// The device's record. Each field's name is a digest.
inline constexpr const char* kReturned = "returned";

/// The device's record of how large the host's buffers are that the answer's launches read.
inline constexpr const char* kSupplied = "supplied";
inline constexpr const char* kBytes = "bytes";

/// The device's record that one of those launches only recoded such a buffer.
inline constexpr const char* kRecodes = "recodes";

/// The record of a program built with Request::traces_host: a field for each edge that it took.
inline constexpr const char* kHostPaths = "host-paths";

inline std::string returned_digest(std::string_view bytes) {
  return std::to_string(bytes.size()) + "-" + std::to_string(std::hash<std::string_view>()(bytes));
}

}  // namespace warpgrade::channel
