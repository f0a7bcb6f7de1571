#include "vgpu/device/check/footprint.h"

#include <algorithm>

namespace warpgrade::vgpu {
namespace {

/// Returns how many bytes from the host were read for the first time.
[[gnu::noinline]] uint64_t note_read(const Access& access) {
  static_assert(kByteInputRead == kByteFromHost << 2);
  ByteSum count;
  for_each_word(access, access.region.buffer->state, [&](auto& state) {
    const auto fresh = state << 2 & ~state & in_each_byte<uint64_t>(kByteInputRead);
    state |= fresh;
    count.add(fresh >> std::countr_zero<uint8_t>(kByteInputRead));
  });
  return count.total();
}

[[gnu::noinline]] void note_written(const Access& access) {
  for_each_word(access, access.region.buffer->state, [](auto& state) {
    state = (state & ~in_each_byte<uint64_t>(kByteFromHost)) |
            in_each_byte<uint64_t>(kByteKernelWritten);
  });
}

[[gnu::noinline]] size_t add_use(std::vector<BufferUse>& uses, Buffer* buffer) {
  uses.push_back({buffer});
  return uses.size() - 1;
}

}  // namespace

[[gnu::noinline]] void Footprint::save(Use& use, const Access& access) {
  if (access.action == Action::atomic) throw Stop{LaunchStatus::unsupported};
  if (use.saved == nullptr) use.saved = undo_->pages_of(*access.region.buffer);
  undo_->save(use.saved, access);
}

void Footprint::on_global_access(const Context& context, const Access& access) {
  std::vector<BufferUse>& uses = context.launch.result.buffers;
  Use& own = uses_[access];
  if (own.index == SIZE_MAX) own.index = add_use(uses, access.region.buffer);
  BufferUse& use = uses[own.index];
  Extent& extent = access.action == Action::load    ? use.read
                   : access.action == Action::store ? use.written
                                                    : use.updated;
  extent.begin = std::min<uint64_t>(extent.begin, access.lowest);
  extent.end = std::max<uint64_t>(extent.end, access.end);
  const bool may_read_input =
      access.action != Action::store &&
      own.unread_input.may_be_any(*use.buffer, kByteFromHost | kByteInputRead, kByteFromHost);
  if (undo_ != nullptr && (may_read_input || access.action != Action::load)) save(own, access);
  if (may_read_input) {
    const uint64_t fresh = note_read(access);
    own.unread_input.subtract(fresh);
    input_bytes_read_ += fresh;
  }
  if (access.action != Action::load) note_written(access);
}

}  // namespace warpgrade::vgpu
