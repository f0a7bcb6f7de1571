#pragma once

#include <algorithm>
#include <cstdint>

namespace warpgrade::vgpu {

inline uint64_t address_of(const void* pointer) { return reinterpret_cast<uint64_t>(pointer); }

/// The addresses [begin, end), in the student's process or on the device.
struct Range {
  uint64_t begin = 0;
  uint64_t end = 0;

  uint64_t size() const { return end - begin; }
  bool empty() const { return begin >= end; }
  bool holds(uint64_t address) const { return address >= begin && address < end; }
  bool covers(const Range& other) const { return begin <= other.begin && other.end <= end; }
  bool overlaps(const Range& other) const { return begin < other.end && other.begin < end; }
  Range within(const Range& other) const {
    return {std::max(begin, other.begin), std::min(end, other.end)};
  }
  /// The least range of whole units that covers this one.
  Range widened_to(uint64_t unit) const {
    return {begin / unit * unit, (end + unit - 1) / unit * unit};
  }

  auto operator<=>(const Range&) const = default;
  void fields(auto& io) { io(begin, end); }
};

/// Device buffers get addresses in this range, which nothing maps: host code that follows one
/// faults, as it does with a real GPU.
inline constexpr Range kDeviceAddresses{0x2000'0000'0000, 0x4000'0000'0000};

/// AddressSanitizer marks memory in groups of this many bytes, and cannot poison the start of a
/// group while its end stays valid.
inline constexpr uint64_t kSanitizerGroup = 8;

}  // namespace warpgrade::vgpu
