#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace warpgrade::vgpu {

/// How a kernel's printf reaches its arguments.
struct PrintfArguments {
  /// The next value, of 4 or 8 bytes.
  std::function<uint64_t(uint32_t size)> next;
  std::function<std::string(uint64_t address)> string_at;
};

/// Formats as the C library does. An unknown conversion is printed as it stands.
std::string format_printf(const std::string& format, const PrintfArguments& arguments);

}  // namespace warpgrade::vgpu
