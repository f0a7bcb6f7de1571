#include "vgpu/client/marked_memory.h"

#include <algorithm>
#include <array>
#include <atomic>

#include "vgpu/protocol/unset_bytes.h"

namespace warpgrade::vgpu::host {
namespace {

struct MarkedBuffer {
  std::atomic<uint64_t> begin;
  std::atomic<uint64_t> end;
};

std::array<MarkedBuffer, protocol::kMostMarkedBuffers> marked_buffers;
std::atomic<size_t> marked_count = 0;
/// Or a reference loop over such a buffer would be slowed for all of its length.
std::atomic<int> passes_left = 16 << 20;

bool is_marked(Range access) {
  return std::any_of(
      marked_buffers.begin(), marked_buffers.begin() + marked_count,
      [&](const MarkedBuffer& buffer) { return Range{buffer.begin, buffer.end}.covers(access); });
}

std::atomic_ref<uint32_t> word_at(uint64_t address) {
  return std::atomic_ref(*reinterpret_cast<uint32_t*>(address));
}

/// The rest of a word that is partly written holds zeros, as it would on a GPU. The bytes of the
/// write stay, since the sanitizer tells of fread's only afterwards.
void clear_mark_around(Range write, uint64_t word) {
  uint32_t mark = protocol::kFreshMark;
  uint32_t kept = 0;
  for (uint64_t i = 0; i < sizeof mark; ++i) kept |= write.holds(word + i) ? 0xffU << (8 * i) : 0;
  word_at(word).compare_exchange_strong(mark, mark & kept);
}

}  // namespace

void set_marked_buffers(const std::vector<Range>& buffers) {
  marked_count = 0;
  const size_t count = std::min(buffers.size(), marked_buffers.size());
  for (size_t i = 0; i < count; ++i) {
    marked_buffers[i].begin = buffers[i].begin;
    marked_buffers[i].end = buffers[i].end;
  }
  marked_count = count;
}

bool passes_marks(Range access, bool writes) {
  const int left = passes_left.load(std::memory_order_relaxed);
  if (left <= 0 || access.empty() || !is_marked(access)) return false;
  passes_left.store(left - 1, std::memory_order_relaxed);
  constexpr uint64_t kWord = sizeof protocol::kFreshMark;
  const Range words = access.widened_to(kWord);
  if (writes) {
    if (words.begin != access.begin) clear_mark_around(access, words.begin);
    if (words.end != access.end) clear_mark_around(access, words.end - kWord);
    return true;
  }
  for (uint64_t at = words.begin; at < words.end; at += kWord) {
    if (word_at(at).load(std::memory_order_relaxed) == protocol::kFreshMark) return false;
  }
  return true;
}

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker's names.
#define WRAP_REPORT(access, bytes, writes)                                           \
  extern "C" [[gnu::weak]] void __asan_report_##access##bytes##_noabort(uint64_t);   \
  extern "C" void __wrap___asan_report_##access##bytes##_noabort(uint64_t address) { \
    if (!passes_marks({address, address + (bytes)}, writes))                         \
      __asan_report_##access##bytes##_noabort(address);                              \
  }
#define WRAP_REPORTS(bytes) WRAP_REPORT(load, bytes, false) WRAP_REPORT(store, bytes, true)
WRAP_REPORTS(1)
WRAP_REPORTS(2)
WRAP_REPORTS(4)
WRAP_REPORTS(8)
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

}  // namespace warpgrade::vgpu::host
