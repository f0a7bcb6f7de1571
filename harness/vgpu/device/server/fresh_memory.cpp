#include "vgpu/device/server/fresh_memory.h"

#include <atomic>
#include <cstring>

namespace warpgrade::vgpu::server {
namespace {

constexpr uint32_t kMark = 0xffa7c35d;

bool is_unset(uint8_t state) { return (state & kByteSet) == 0; }

bool bears_mark(const Buffer& buffer) {
  return std::all_of(buffer.state, buffer.state + sizeof kMark, is_unset);
}

/// Returns whether `from` was there. A host thread may be writing over it.
bool swap_first_word(const Buffer& buffer, uint32_t from, uint32_t to) {
  return std::atomic_ref(*reinterpret_cast<uint32_t*>(buffer.bytes))
      .compare_exchange_strong(from, to);
}

}  // namespace

void FreshMemory::add(Buffer& buffer) {
  if (buffer.size < sizeof kMark || buffer.address % sizeof kMark != 0 || watches_left_ == 0)
    return;
  --watches_left_;
  std::memset(buffer.state, 0, buffer.size);
  swap_first_word(buffer, 0, kMark);
  buffers_.push_back(&buffer);
  changed_ = true;
}

std::vector<Range> FreshMemory::watched() const {
  std::vector<Range> ranges(buffers_.size());
  std::ranges::transform(buffers_, ranges.begin(),
                         [](const Buffer* buffer) { return range_of(*buffer); });
  return ranges;
}

template <class Predicate>
void FreshMemory::end_where(Predicate ends) {
  changed_ |= std::erase_if(buffers_, [&](const Buffer* buffer) {
                if (!ends(*buffer)) return false;
                if (bears_mark(*buffer)) swap_first_word(*buffer, kMark, 0);
                std::replace_if(buffer->state, buffer->state + buffer->size, is_unset,
                                uint8_t{kByteSet | kByteFromHost});
                return true;
              }) > 0;
}

void FreshMemory::touch(Range range) {
  end_where([&](const Buffer& buffer) { return range_of(buffer).overlaps(range); });
}

bool FreshMemory::host_has_written(const Buffer& buffer) const {
  for (const Range& part : pages_.used_parts(range_of(buffer))) {
    const std::byte* bytes = bytes_at(buffer, part.begin);
    const uint8_t* state = state_at(buffer, part.begin);
    for (uint64_t i = 0; i < part.size(); ++i) {
      if (bytes[i] != std::byte{0} && is_unset(state[i])) return true;
    }
  }
  return false;
}

const Buffer* FreshMemory::partly_computed_at(uint64_t address) const {
  const auto found = std::ranges::find_if(
      buffers_, [&](const Buffer* buffer) { return range_of(*buffer).holds(address); });
  if (found == buffers_.end()) return nullptr;
  const Buffer& buffer = **found;
  if (std::all_of(buffer.state, buffer.state + buffer.size, is_unset)) return nullptr;
  const bool is_marked = bears_mark(buffer);
  if (is_marked && !swap_first_word(buffer, kMark, 0)) return nullptr;
  const bool is_untouched = !host_has_written(buffer);
  if (is_marked) swap_first_word(buffer, 0, kMark);
  return is_untouched ? &buffer : nullptr;
}

void FreshMemory::before_launch() {
  end_where([&](const Buffer& buffer) {
    return (bears_mark(buffer) && !swap_first_word(buffer, kMark, 0)) || host_has_written(buffer);
  });
}

void FreshMemory::after_launch() {
  end_where([](const Buffer& buffer) {
    return std::none_of(buffer.state, buffer.state + buffer.size, is_unset);
  });
  for (const Buffer* buffer : buffers_) {
    if (bears_mark(*buffer)) swap_first_word(*buffer, 0, kMark);
  }
}

}  // namespace warpgrade::vgpu::server
