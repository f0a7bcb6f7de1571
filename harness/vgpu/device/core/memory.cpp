#include "vgpu/device/core/memory.h"

#include <fmt/core.h>

#include <cstring>
#include <new>

#include "vgpu/device/core/addresses.h"

namespace warpgrade::vgpu {
namespace {

// Buffers lie far apart, so that a stray address is still nearest to the buffer it strayed from.
// The widest gap outreaches any 32-bit index; it narrows as addresses run short.
constexpr uint64_t kWideGap = uint64_t{1} << 37;
constexpr uint64_t kNarrowGap = uint64_t{1} << 20;
constexpr uint64_t kBuffersWithWideGap = 128;

/// How far from pinned or managed memory an address still counts as having strayed from it.
constexpr uint64_t kHostReach = 1 << 16;

uint64_t distance_from(const Buffer& buffer, uint64_t address) {
  if (address < buffer.address) return buffer.address - address;
  const uint64_t offset = address - buffer.address;
  return offset < buffer.size ? 0 : offset - buffer.size + 1;
}

}  // namespace

void Buffer::mark_freed(Place where) {
  storage = Pages();
  bytes = nullptr;
  state = nullptr;
  freed_at = std::move(where);
}

BufferDescription Buffer::describe() const {
  const auto noun = [this]() -> std::string {
    switch (kind) {
      case BufferKind::variable:
        return fmt::format("__device__ variable '{}'", name);
      case BufferKind::constant:
        return fmt::format("__constant__ variable '{}'", name);
      case BufferKind::heap:
        return "device heap block";
      case BufferKind::managed:
        return "managed buffer";
      case BufferKind::pinned:
        return "pinned buffer";
      case BufferKind::device:
        break;
    }
    return "device buffer";
  };
  return {noun(), size, allocated_at};
}

Buffer* Memory::allocate(BufferKind kind, uint64_t size, Place where) {
  if (size > UINT32_MAX) return nullptr;
  Buffer buffer{.kind = kind, .size = size, .allocated_at = std::move(where)};
  constexpr uint64_t kCacheLine = 64;
  static_assert(kCacheLine % kPaddingBytes == 0);
  const uint64_t padded = align_up(size, kCacheLine);
  try {
    buffer.storage = Pages(2 * padded);
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
  buffer.bytes = buffer.storage.data();
  buffer.state = buffer.storage.data<uint8_t>() + padded;
  buffer.address = reserve_addresses(size);
  return buffer.address == 0 ? nullptr : insert(std::move(buffer));
}

Buffer* Memory::adopt(BufferKind kind, uint64_t address, std::byte* bytes, uint64_t size,
                      Place where) {
  if (size > UINT32_MAX) return nullptr;
  Buffer buffer{.kind = kind,
                .address = address,
                .size = size,
                .bytes = bytes,
                .allocated_at = std::move(where),
                .storage = Pages(size)};
  buffer.state = buffer.storage.data<uint8_t>();
  std::memset(buffer.state, kByteSet | kByteFromHost, size);
  return insert(std::move(buffer));
}

void Memory::release(Buffer& buffer, Place where) {
  bytes_in_use_ -= buffer.size;
  if (buffer.kind == BufferKind::heap) heap_bytes_in_use_ -= buffer.size;
  if (!is_device_address(buffer.address)) {
    buffers_.erase(uint64_t{buffer.address});
    return;
  }
  buffer.mark_freed(std::move(where));
}

Buffer* Memory::nearest(uint64_t address) const {
  Buffer* best = nullptr;
  const auto consider = [&](Buffer& buffer) {
    if (is_device_address(buffer.address) != is_device_address(address)) return;
    if (best == nullptr || distance_from(buffer, address) < distance_from(*best, address)) {
      best = &buffer;
    }
  };
  const auto after = buffers_.upper_bound(address);
  if (after != buffers_.begin()) consider(*std::prev(after)->second);
  if (after != buffers_.end()) consider(*after->second);
  if (best == nullptr || is_device_address(address)) return best;
  const uint64_t distance = distance_from(*best, address);
  if (distance == 0) return best;
  return distance <= kHostReach && !(is_hosts_own && is_hosts_own(address, *best)) ? best : nullptr;
}

Buffer* Memory::insert(Buffer buffer) {
  bytes_in_use_ += buffer.size;
  if (buffer.kind == BufferKind::heap) heap_bytes_in_use_ += buffer.size;
  std::unique_ptr<Buffer>& entry = buffers_[buffer.address];
  entry = std::make_unique<Buffer>(std::move(buffer));
  return entry.get();
}

uint64_t Memory::reserve_addresses(uint64_t size) {
  const uint64_t gap = allocations_++ < kBuffersWithWideGap ? kWideGap : kNarrowGap;
  const uint64_t address = align_up(next_address_ + gap, kNarrowGap);
  if (address + size + gap >= kDeviceRangeEnd) return 0;
  next_address_ = address + size;
  return address;
}

}  // namespace warpgrade::vgpu
