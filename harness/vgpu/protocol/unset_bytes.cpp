#include "vgpu/protocol/unset_bytes.h"

namespace warpgrade::vgpu::protocol {
namespace {

constexpr const char* kHintForUnsetBytes =
    "New device memory holds whatever was there before, often zeros by luck. Check that the launch "
    "covers every output element, or clear the buffer with cudaMemset first.";

/// Of a number that is partly set, the host may use only that part. A run with noise decides.
Finding as_doubtful(Finding blame, const Place& read_at, const BufferDescription& source) {
  blame.severity = Severity::warning;
  blame.thread.reset();
  blame.buffer = source;
  blame.related.insert(blame.related.begin(), {read_at, "host code reads it here"});
  return blame;
}

}  // namespace

const Range* UnsetBytes::first_run_in(Range range) const {
  const auto run = std::ranges::upper_bound(runs, range.begin, {}, &Range::end);
  return run != runs.end() && run->overlaps(range) ? &*run : nullptr;
}

std::optional<Finding> UnsetBytes::on_read(Range number, const Place& read_at) const {
  const Range* run = first_run_in(number);
  if (run == nullptr || (!run->covers(number) && !blame)) return std::nullopt;
  if (blame) return run->covers(number) ? *blame : as_doubtful(*blame, read_at, source);
  return Finding{.kind = Kind::uninitialized_read,
                 .severity = Severity::warning,
                 .place = read_at,
                 .message = "host code reads a value that nothing on the device has written",
                 .hint = kHintForUnsetBytes,
                 .related = {{place, "it reached the host here"}},
                 .buffer = source};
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
