#pragma once

// The address spaces of a kernel.
//
// Generic addresses in the windows below reach shared memory, a thread's stack or the kernel's
// parameters; any other is global. Within shared memory each array has a megabyte of addresses to
// itself, so an index that runs off one array is seen, instead of landing in the next.

#include <cstdint>

namespace warpgrade::vgpu {

enum class Space : uint8_t { generic, global, shared, local, parameter };

inline constexpr uint64_t kSharedWindow = 0x1800'0000'0000;
inline constexpr uint64_t kLocalWindow = 0x1a00'0000'0000;
inline constexpr uint64_t kParameterWindow = 0x1c00'0000'0000;
inline constexpr uint64_t kFunctionWindow = 0x1e00'0000'0000;

constexpr uint64_t window_of(Space space) {
  if (space == Space::shared) return kSharedWindow;
  if (space == Space::local) return kLocalWindow;
  return space == Space::parameter ? kParameterWindow : 0;
}

/// A window reaches far to both sides: an unsigned index of -1 moves a pointer by many gigabytes.
constexpr Space space_of(uint64_t generic_address) {
  switch ((generic_address + (uint64_t{1} << 39)) >> 40) {
    case kSharedWindow >> 40:
      return Space::shared;
    case kLocalWindow >> 40:
      return Space::local;
    case kParameterWindow >> 40:
      return Space::parameter;
    default:
      return Space::global;
  }
}

inline constexpr uint32_t kMaxSharedArrays = 4096;

constexpr uint32_t shared_array_address(uint32_t id) { return (id << 20) + (1 << 18); }
constexpr uint32_t shared_array_id(uint32_t address) { return address >> 20; }

/// Every `extern __shared__` declaration names this one array.
inline constexpr uint32_t kDynamicSharedId = 1;

/// Where a thread's stack begins in local space. It is not zero, which would be a null pointer.
inline constexpr uint32_t kStackOrigin = 1 << 20;

/// A local address carries a tag above its 32 bits, for the variable that it was taken from.
inline constexpr uint32_t kLocalTags = 128;

/// What a function gives back in place of the address of its own local variable. Nothing is there.
inline constexpr uint64_t kDanglingWindow = 0x1400'0000'0000;

constexpr uint64_t dangling_address(uint32_t site) {
  return kDanglingWindow + (uint64_t{site} << 20) + (1 << 19);
}
constexpr bool is_dangling(uint64_t address) { return address >> 40 == kDanglingWindow >> 40; }
constexpr uint32_t dangling_site(uint64_t address) { return (address - kDanglingWindow) >> 20; }

constexpr uint64_t align_up(uint64_t value, uint64_t alignment) {
  return (value + alignment - 1) / alignment * alignment;
}

}  // namespace warpgrade::vgpu
