#include "vgpu/client/unset_cells.h"

#include <algorithm>
#include <utility>

#include "vgpu/client/findings.h"
#include "vgpu/client/host_memory.h"

namespace warpgrade::vgpu::host {
namespace {

/// Every CUDA copy looks at each.
constexpr size_t kMostArrivals = 1024;

/// Of a run's start. Not std::hash, which might call a function that the sanitizer checks.
size_t digest_of(Range run) {
  constexpr uint64_t kMostBytes = 256;
  const auto* bytes = reinterpret_cast<const volatile uint8_t*>(run.begin);
  size_t digest = 0;
  for (uint64_t i = 0; i < std::min(run.size(), kMostBytes); ++i) digest = digest * 131 + bytes[i];
  return digest;
}

}  // namespace

void UnsetCells::Arrival::stop_watching() {
  for (const Range& watch : std::exchange(watches, {})) unpoison(watch);
}

/// A library can write past the watch.
bool UnsetCells::Arrival::has_changed_in(Range range) const {
  for (size_t i = 0; i < digests.size(); ++i) {
    if (bytes.runs[i].overlaps(range) && digest_of(bytes.runs[i]) != digests[i]) return true;
  }
  return false;
}

void UnsetCells::add(Range host, protocol::UnsetBytes bytes) {
  if (arrivals_.size() == kMostArrivals) {
    // The first ones and the latest stand for a loop's many copies.
    arrivals_.back().stop_watching();
    arrivals_.pop_back();
  }
  Arrival& arrival = arrivals_.emplace_back(Arrival{host, std::move(bytes)});
  const std::optional<HostObject> object = host_object_near(host.begin);
  if (object && object->on_heap) {
    arrival.heap_block = object->range.begin;
    watches_heap_blocks = true;
  }
  for (const Range& run : arrival.bytes.runs) {
    arrival.digests.push_back(digest_of(run));
    if (looks_left_ <= 0) continue;
    arrival.watches.push_back({run.begin, std::min(run.widened_to(kSanitizerGroup).end, host.end)});
  }
  for (const Range& watch : arrival.watches) poison(watch);
}

template <class Predicate>
void UnsetCells::forget_if(Predicate forgets) {
  arrivals_.remove_if([&](Arrival& arrival) {
    if (!forgets(arrival)) return false;
    arrival.stop_watching();
    return true;
  });
}

std::vector<Range> UnsetCells::before_sending(Range range) {
  std::vector<Range> unset;
  forget_if([&](const Arrival& arrival) {
    if (!arrival.host.overlaps(range)) return false;
    // Unwatched, they may have been set to the zeros that they held.
    if (arrival.watches.empty() || arrival.has_changed_in(range)) return true;
    for (const Range& run : arrival.bytes.runs) {
      if (run.overlaps(range)) unset.push_back(run.within(range));
    }
    return true;
  });
  std::ranges::sort(unset);
  return unset;
}

void UnsetCells::before_writing(Range range) {
  forget_if([&](const Arrival& arrival) { return arrival.host.overlaps(range); });
}

void UnsetCells::before_freeing(uint64_t block) {
  forget_if([&](const Arrival& arrival) { return block != 0 && arrival.heap_block == block; });
}

void UnsetCells::note_read(Arrival& arrival, Finding finding) {
  awaits_print_ = !arrival.bytes.blame;
  arrival.bytes.blame ? report(std::move(finding)) : reads_.push_back(std::move(finding));
  // The first cell stays watched, to see whether the host goes on to set them all.
  const Range first = arrival.watches.front();
  arrival.stop_watching();
  arrival.watches = {first.within(Range{first.begin, first.begin + 1}.widened_to(kSanitizerGroup))};
  poison(arrival.watches.front());
}

bool UnsetCells::host_touches(const protocol::HostAccess& access, const Place& place) {
  const Range range = access.range;
  const auto hit = std::ranges::find_if(arrivals_, [&](const Arrival& arrival) {
    return std::ranges::any_of(arrival.watches, [&](Range watch) { return watch.overlaps(range); });
  });
  if (hit == arrivals_.end()) return false;
  const Range* run = hit->bytes.first_run_in(range);
  if (run != nullptr && (access.writes || hit->has_changed_in(range))) {
    // A loop of copies is likely followed by a loop that sets the same cells of each.
    const Place copy = hit->bytes.place;
    forget_if([&](const Arrival& arrival) { return arrival.bytes.place == copy; });
    return true;
  }
  if (const auto read = hit->bytes.on_read(range, place); read && access.uses_value)
    note_read(*hit, *read);
  if (--looks_left_ <= 0 || --hit->looks_left <= 0 || !(access.uses_value || access.writes)) {
    hit->stop_watching();
  }
  return true;
}

void UnsetCells::on_print(const Place& place) {
  awaits_print_ = false;
  if (reads_.empty()) return;
  Finding& read = reads_.back();
  if (read.place != place) return;
  read.severity = Severity::error;
  read.message = "host code prints a value that nothing on the device has written";
}

void UnsetCells::check_answer(Range answer, const Place& place) {
  for (const Arrival& arrival : arrivals_) {
    const protocol::UnsetBytes& bytes = arrival.bytes;
    if (bytes.first_run_in(answer) == nullptr || arrival.has_changed_in(answer)) continue;
    report(bytes.on_hand_in(answer, place));
    std::erase_if(reads_,
                  [&](const Finding& read) { return read.related.front().place == bytes.place; });
  }
  before_writing(answer);
}

void UnsetCells::report_reads() {
  for (Finding& read : std::exchange(reads_, {})) report(std::move(read));
}

}  // namespace warpgrade::vgpu::host
