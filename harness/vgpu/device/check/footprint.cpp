#include "vgpu/device/check/footprint.h"

#include <algorithm>

#include "vgpu/device/core/vector_code.h"

namespace warpgrade::vgpu {
namespace {

[[gnu::always_inline]] inline void widen_extent(Extent* extent, const Access* access) {
  uint32_t lowest = UINT32_MAX;
  uint32_t highest = 0;
  for (const uint32_t offset : access->offsets) {
    lowest = offset < lowest ? offset : lowest;
    highest = offset > highest ? offset : highest;
  }
  extent->begin = std::min<uint64_t>(extent->begin, lowest);
  extent->end = std::max<uint64_t>(extent->end, uint64_t{highest} + access->size);
}

/// Returns how many bytes from the host were read for the first time.
template <class Word>
uint64_t note_read(const Access& access, uint32_t part) {
  static_assert(kByteInputRead == kByteFromHost << 2);
  uint64_t count = 0;
  for (const int lane : EachLane{access.lanes}) {
    Word& state = states_at<Word>(*access.region.buffer, access.offsets[lane] + part);
    const Word fresh = state << 2 & ~state & in_each_byte<Word>(kByteInputRead);
    if (fresh == 0) continue;
    state |= fresh;
    // Adds up the bytes, each 0 or 1, in the top one.
    count += uint64_t{fresh} / kByteInputRead * in_each_byte<uint64_t>(1) >> 56;
  }
  return count;
}

template <class Word>
void note_written(const Access& access, uint32_t part) {
  for (const int lane : EachLane{access.lanes}) {
    Word& state = states_at<Word>(*access.region.buffer, access.offsets[lane] + part);
    state = (state & ~in_each_byte<Word>(kByteFromHost)) | in_each_byte<Word>(kByteKernelWritten);
  }
}

}  // namespace

[[gnu::noinline]] void Footprint::on_global_access(const Context& context, const Access& access) {
  static const auto widen = best_version<&widen_extent>();
  std::vector<BufferUse>& uses = context.launch.result.buffers;
  const auto [entry, is_new] = uses_.try_emplace(access.region.buffer, Use{uses.size()});
  if (is_new) uses.push_back({access.region.buffer});
  BufferUse& use = uses[entry->second.index];
  widen(access.action == Action::load    ? &use.read
        : access.action == Action::store ? &use.written
                                         : &use.updated,
        &access);
  StateCount& unread = entry->second.unread_input;
  const bool may_read_input =
      access.action != Action::store &&
      unread.may_be_any(*use.buffer, kByteFromHost | kByteInputRead, kByteFromHost);
  with_size(std::min(access.size, 8U), [&]<class Word>(Word) {
    for (uint32_t part = 0; part < access.size; part += sizeof(Word)) {
      const uint64_t fresh = may_read_input ? note_read<Word>(access, part) : 0;
      unread.subtract(fresh);
      input_bytes_read_ += fresh;
      if (access.action != Action::load) note_written<Word>(access, part);
    }
  });
}

}  // namespace warpgrade::vgpu
