#include "vgpu/client/fresh_memory.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <utility>

#include "vgpu/client/sanitizer.h"

namespace warpgrade::vgpu::host {
namespace {

constexpr uint32_t kMark = 0xffa7c35d;

Range range_of(const Buffer& buffer) { return {buffer.address, buffer.address + buffer.size}; }

/// Returns whether the mark was still there. Another host thread may be writing over it.
bool remove_mark(Buffer& buffer) {
  uint32_t expected = kMark;
  return std::atomic_ref(*reinterpret_cast<uint32_t*>(buffer.bytes))
      .compare_exchange_strong(expected, 0);
}

}  // namespace

void FreshMemory::add(Buffer& buffer) {
  if (!has_sanitizer() || buffer.size < sizeof kMark || watches_left_ == 0) return;
  --watches_left_;
  std::memcpy(buffer.bytes, &kMark, sizeof kMark);
  buffers_.push_back(&buffer);
}

std::vector<Range> FreshMemory::watched() const {
  std::vector<Range> ranges(buffers_.size());
  std::ranges::transform(buffers_, ranges.begin(),
                         [](const Buffer* buffer) { return range_of(*buffer); });
  return ranges;
}

bool FreshMemory::touch(Range range) {
  return std::erase_if(buffers_, [&](Buffer* buffer) {
           if (!range_of(*buffer).overlaps(range)) return false;
           remove_mark(*buffer);
           return true;
         }) > 0;
}

FreshMemory::DuringLaunch::DuringLaunch(FreshMemory& fresh) {
  for (Buffer* buffer : std::exchange(fresh.buffers_, {})) {
    if (!remove_mark(*buffer) || !holds_only_zeros(range_of(*buffer))) continue;
    std::memset(buffer->state, 0, buffer->size);
    unset_.push_back(buffer);
  }
}

FreshMemory::DuringLaunch::~DuringLaunch() {
  for (Buffer* buffer : unset_) {
    std::replace_if(
        buffer->state, buffer->state + buffer->size,
        [](uint8_t state) { return (state & kByteSet) == 0; }, uint8_t{kByteSet | kByteFromHost});
  }
}

}  // namespace warpgrade::vgpu::host
