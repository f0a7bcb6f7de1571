#include "vgpu/device/server/fresh_memory.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <span>

#include "vgpu/protocol/unset_bytes.h"

namespace warpgrade::vgpu::server {
namespace {

using protocol::kFreshMark;

constexpr uint64_t kWord = sizeof kFreshMark;
constexpr uint8_t kSetByHost = kByteSet | kByteFromHost;
/// The host's every access to a marked buffer takes a call.
constexpr uint64_t kLargestMarked = 4 << 20;

bool is_unset(uint8_t state) { return (state & kByteSet) == 0; }

bool is_all_set(const Buffer& buffer) {
  return std::none_of(buffer.state, buffer.state + buffer.size, is_unset);
}

bool bears_mark(const Buffer& buffer) {
  return std::all_of(buffer.state, buffer.state + kWord, is_unset);
}

std::span<uint32_t> words_of(const Buffer& buffer) {
  return {reinterpret_cast<uint32_t*>(buffer.bytes), buffer.size / kWord};
}

/// Returns whether `from` was there. A host thread may be writing over it.
bool swap_word(uint32_t& word, uint32_t from, uint32_t to) {
  return word == from && std::atomic_ref(word).compare_exchange_strong(from, to);
}

bool swap_first_word(const Buffer& buffer, uint32_t from, uint32_t to) {
  return swap_word(words_of(buffer).front(), from, to);
}

/// Among very many random words, one may be the mark by chance.
bool has_mark_by_chance(std::span<const uint32_t> words) {
  constexpr size_t kFewWords = 1024;
  return words.size() > kFewWords && words.front() != kFreshMark && words.back() != kFreshMark &&
         std::ranges::count(words, kFreshMark) == 1;
}

void read_states_from_marks(const Buffer& buffer) {
  std::memset(buffer.state, kSetByHost, buffer.size);
  const std::span<uint32_t> words = words_of(buffer);
  if (has_mark_by_chance(words)) return;
  for (size_t i = 0; i < words.size(); ++i) {
    if (swap_word(words[i], kFreshMark, 0)) std::memset(buffer.state + i * kWord, 0, kWord);
  }
  if (bears_mark(buffer)) swap_first_word(buffer, 0, kFreshMark);
}

std::vector<Range> ranges_of(const std::vector<Buffer*>& buffers) {
  std::vector<Range> ranges(buffers.size());
  std::ranges::transform(buffers, ranges.begin(),
                         [](const Buffer* buffer) { return range_of(*buffer); });
  return ranges;
}

}  // namespace

void FreshMemory::add(Buffer& buffer) {
  if (buffer.size < kWord || buffer.address % kWord != 0 || watches_left_ == 0) return;
  // Pinned buffers are often huge, and hold only what is copied to them.
  if (buffer.kind == BufferKind::pinned && buffer.size > kLargestMarked) return;
  --watches_left_;
  std::memset(buffer.state, 0, buffer.size);
  swap_first_word(buffer, 0, kFreshMark);
  buffers_.push_back(&buffer);
  changed_ = true;
  if (buffer.size > kLargestMarked || marked_.size() == protocol::kMostMarkedBuffers) return;
  std::ranges::fill(words_of(buffer), kFreshMark);
  marked_.push_back(&buffer);
}

std::vector<Range> FreshMemory::watched() const { return ranges_of(buffers_); }
std::vector<Range> FreshMemory::marked() const { return ranges_of(marked_); }

void FreshMemory::settle_marks(Range range) {
  std::erase_if(marked_, [&](const Buffer* buffer) {
    if (!range_of(*buffer).overlaps(range)) return false;
    read_states_from_marks(*buffer);
    return true;
  });
}

template <class Predicate>
void FreshMemory::end_where(Range range, Predicate ends) {
  settle_marks(range);
  changed_ |= std::erase_if(buffers_, [&](const Buffer* buffer) {
                if (!range_of(*buffer).overlaps(range) || !ends(*buffer)) return false;
                if (bears_mark(*buffer)) swap_first_word(*buffer, kFreshMark, 0);
                std::replace_if(buffer->state, buffer->state + buffer->size, is_unset, kSetByHost);
                return true;
              }) > 0;
}

void FreshMemory::touch(Range range) {
  end_where(range, [](const Buffer&) { return true; });
}

/// Also when there is no more time to find out.
bool FreshMemory::host_has_written(const Buffer& buffer) const {
  for (const Range& part : pages_.used_parts(range_of(buffer))) {
    bytes_left_to_read_ -= static_cast<int64_t>(part.size());
    if (bytes_left_to_read_ < 0) return true;
    const std::byte* bytes = bytes_at(buffer, part.begin);
    const uint8_t* state = state_at(buffer, part.begin);
    for (uint64_t i = 0; i < part.size(); ++i) {
      if (bytes[i] != std::byte{0} && is_unset(state[i])) return true;
    }
  }
  return false;
}

const Buffer* FreshMemory::partly_set_at(uint64_t address) const {
  const auto found = std::ranges::find_if(
      buffers_, [&](const Buffer* buffer) { return range_of(*buffer).holds(address); });
  if (found == buffers_.end()) return nullptr;
  const Buffer& buffer = **found;
  if (std::all_of(buffer.state, buffer.state + buffer.size, is_unset)) return nullptr;
  const bool is_marked = bears_mark(buffer);
  if (is_marked && !swap_first_word(buffer, kFreshMark, 0)) return nullptr;
  const bool is_untouched = !host_has_written(buffer);
  if (is_marked) swap_first_word(buffer, 0, kFreshMark);
  return is_untouched ? &buffer : nullptr;
}

void FreshMemory::before_work(Range range) {
  end_where(range, [&](const Buffer& buffer) {
    return is_all_set(buffer) || (bears_mark(buffer) && !swap_first_word(buffer, kFreshMark, 0)) ||
           host_has_written(buffer);
  });
}

void FreshMemory::after_work(Range range) {
  for (const Buffer* buffer : buffers_) {
    if (range_of(*buffer).overlaps(range) && bears_mark(*buffer))
      swap_first_word(*buffer, 0, kFreshMark);
  }
  changed_ |= std::erase_if(buffers_, [&](const Buffer* buffer) {
                return range_of(*buffer).overlaps(range) && is_all_set(*buffer);
              }) > 0;
}

}  // namespace warpgrade::vgpu::server
