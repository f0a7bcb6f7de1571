#include "vgpu/client/returned.h"

#include <algorithm>
#include <cstring>

namespace warpgrade::vgpu::host {
namespace {

constexpr uint64_t kMaxBytesKept = 256 << 20;
constexpr uint64_t kBytesForEachCopy = 256;
constexpr size_t kMaxWatches = 16;

}  // namespace

void ReturnedData::add(Range host, const Buffer& buffer, uint64_t offset, bool from_kernels,
                       const Place& place) {
  for (auto old = copies_.lower_bound(host.begin);
       old != copies_.end() && (old->first == host.begin || old->second.host.end <= host.end);) {
    forget(old++);
  }
  while (!copies_.empty() && bytes_kept_ + host.size() > kMaxBytesKept) forget(copies_.begin());
  bytes_kept_ += host.size() + kBytesForEachCopy;

  Copy& copy =
      copies_[host.begin] = {.host = host,
                             .order = next_order_++,
                             .bytes = {buffer.bytes + offset, buffer.bytes + offset + host.size()},
                             .from_kernels = from_kernels,
                             .buffer = buffer.describe(),
                             .place = place};
  const uint8_t* state = buffer.state + offset;
  const auto is_unset = [](uint8_t byte) { return (byte & kByteSet) == 0; };
  const uint64_t first = std::find_if(state, state + host.size(), is_unset) - state;
  if (first == host.size()) return;
  copy.unset.resize(host.size());
  for (uint64_t i = first; i < host.size(); ++i) copy.unset[i] = is_unset(state[i]);

  if (watches_.size() == kMaxWatches) {
    copies_.at(watches_.front().copy).patched = true;
    watches_.erase(watches_.begin());
  }
  const uint64_t granule = (host.begin + first) / 8 * 8;  // the least that can be poisoned
  watches_.push_back({host.begin, host.begin + first, {granule, std::min(granule + 8, host.end)}});
}

void ReturnedData::forget(std::map<uint64_t, Copy>::iterator copy) {
  bytes_kept_ -= copy->second.host.size() + kBytesForEachCopy;
  std::erase_if(watches_, [&](const Watch& watch) { return watch.copy == copy->first; });
  copies_.erase(copy);
}

uint64_t ReturnedData::trace_answer(Range answer, const Place& place, FindingLog& log) const {
  const auto* handed_in = reinterpret_cast<const std::byte*>(answer.begin);
  std::vector<const Copy*> sources;
  for (const auto& [address, copy] : copies_) {
    if (copy.host.overlaps(answer)) sources.push_back(&copy);
  }
  std::ranges::sort(sources, std::greater(), &Copy::order);

  uint64_t from_kernels = 0;
  std::vector<bool> traced(answer.size());
  for (const Copy* copy : sources) {
    uint64_t unset = 0;
    uint64_t first_unset = 0;
    bool changed = false;
    for (uint64_t at = std::max(answer.begin, copy->host.begin);
         at < std::min(answer.end, copy->host.end); ++at) {
      const uint64_t in_answer = at - answer.begin;
      const uint64_t in_copy = at - copy->host.begin;
      if (traced[in_answer]) continue;
      traced[in_answer] = true;
      const bool same = handed_in[in_answer] == copy->bytes[in_copy];
      from_kernels += same && copy->from_kernels ? 1 : 0;
      if (copy->unset.empty() || !copy->unset[in_copy]) continue;
      changed |= !same;
      if (unset++ == 0) first_unset = in_answer;
    }
    if (unset > 0 && !changed && !copy->patched)
      report_unset(*copy, first_unset, unset, place, log);
  }

  // The host may have moved the result to another array.
  for (const auto& [address, copy] : copies_) {
    if (copy.from_kernels && copy.bytes.size() == answer.size() &&
        std::memcmp(copy.bytes.data(), handed_in, answer.size()) == 0)
      return answer.size();
  }
  return from_kernels;
}

void ReturnedData::report_unset(const Copy& copy, uint64_t first, uint64_t count,
                                const Place& place, FindingLog& log) {
  // A kernel that never ran explains them, and has its own finding.
  if (std::ranges::count(log.findings(), Kind::bad_launch, &Finding::kind) > 0) return;
  log.add({.kind = Kind::uninitialized_read,
           .place = copy.place,
           .message = "this copy brings back device memory that nothing has written, and " +
                      std::to_string(count) +
                      " such bytes are handed in as the answer, the first at byte " +
                      std::to_string(first),
           .hint =
               "New device memory holds whatever was there before, often zeros by luck. Check that "
               "the launch covers every output element, or clear the buffer with cudaMemset first.",
           .related = {{place, "handed in here"}},
           .buffer = copy.buffer});
}

std::vector<Range> ReturnedData::watched() const {
  std::vector<Range> ranges;
  ranges.reserve(watches_.size());
  for (const Watch& watch : watches_) ranges.push_back(watch.range);
  return ranges;
}

bool ReturnedData::host_touches(Range range, bool writes) {
  bool found = false;
  for (Watch& watch : watches_) {
    if (!watch.range.overlaps(range)) continue;
    found = true;
    --watch.accesses_left;
    if (!writes || !range.holds(watch.unset_byte)) continue;
    watch.accesses_left = 0;
    // A pitched copy is kept as one Copy for each row, and only its last rows are watched.
    const Place& place = copies_.at(watch.copy).place;
    for (auto& [address, copy] : copies_) copy.patched |= copy.place == place;
  }
  std::erase_if(watches_, [](const Watch& watch) { return watch.accesses_left <= 0; });
  return found;
}

}  // namespace warpgrade::vgpu::host
