#include "vgpu/protocol/unset_bytes.h"

namespace warpgrade::vgpu::protocol {
namespace {

constexpr const char* kHintForUnsetBytes =
    "New device memory holds whatever was there before, often zeros by luck. Check that the launch "
    "covers every output element, or clear the buffer with cudaMemset first.";

}  // namespace

const Range* UnsetBytes::first_run_in(Range range) const {
  const auto run = std::ranges::upper_bound(runs, range.begin, {}, &Range::end);
  return run != runs.end() && run->overlaps(range) ? &*run : nullptr;
}

Finding UnsetBytes::on_read(const Place& read_at) const {
  return blame.value_or(
      Finding{.kind = Kind::uninitialized_read,
              .severity = Severity::warning,
              .place = read_at,
              .message = "host code reads a value that nothing on the device has written",
              .hint = kHintForUnsetBytes,
              .related = {{place, "it reached the host here"}},
              .buffer = source});
}

Finding UnsetBytes::on_hand_in(Range answer, const Place& handed_in_at) const {
  uint64_t count = 0;
  for (const Range& run : runs) count += run.overlaps(answer) ? run.within(answer).size() : 0;
  const uint64_t first = first_run_in(answer)->within(answer).begin - answer.begin;
  return blame.value_or(
      Finding{.kind = Kind::uninitialized_read,
              .place = place,
              .message = "this copy brings back device memory that nothing has written, and " +
                         std::to_string(count) +
                         " such bytes are handed in as the answer, the first at byte " +
                         std::to_string(first),
              .hint = kHintForUnsetBytes,
              .related = {{handed_in_at, "handed in here"}},
              .buffer = source});
}

}  // namespace warpgrade::vgpu::protocol
