#include "vgpu/device/server/unset_on_host.h"

namespace warpgrade::vgpu::server {

void UnsetGatherer::add(protocol::UnsetBytes& bytes, const Part& part, uint64_t host,
                        uint8_t state) const {
  // Padding in structs makes a run of each element, and the first ones stand for the rest.
  constexpr size_t kMostRuns = 4096;
  for (const Range& run : runs_in_state(*part.buffer, part.range, kByteSet | kByteKernelWritten,
                                        state, kMostRuns - bytes.runs.size())) {
    if (bytes.runs.empty()) bytes = {.source = part.buffer->describe(), .place = place_};
    const uint64_t begin = host + (run.begin - part.range.begin);
    bytes.runs.push_back({begin, begin + run.size()});
  }
}

void UnsetGatherer::add_made_by_kernels(const Part& part, uint64_t host) {
  add(made_, part, host, kByteKernelWritten);
  if (made_.runs.empty() || made_.blame) return;
  made_.blame =
      device_.blame_unset(*part.buffer, part.range.begin - part.buffer->address, part.range.size());
}

void UnsetGatherer::add_never_written(const Part& part, uint64_t host) {
  add(never_written_, part, host, 0);
}

std::vector<protocol::UnsetBytes> UnsetGatherer::gathered() const {
  std::vector<protocol::UnsetBytes> all;
  for (const protocol::UnsetBytes* bytes : {&made_, &never_written_}) {
    if (!bytes->runs.empty()) all.push_back(*bytes);
  }
  return all;
}

void UnsetOnHost::add(std::vector<protocol::UnsetBytes> arrivals) {
  for (protocol::UnsetBytes& bytes : arrivals) arrivals_.push_back({std::move(bytes)});
  changed_ |= !arrivals.empty();
}

void UnsetOnHost::forget(Range range) {
  changed_ |= arrivals_.remove_if([&](const Arrival& arrival) {
    return arrival.bytes.first_run_in(range) != nullptr;
  }) > 0;
}

void UnsetOnHost::host_touches(const protocol::HostAccess& access, const Place& place,
                               FindingLog& log) {
  const Range groups = access.range.widened_to(kSanitizerGroup);
  changed_ |= arrivals_.remove_if([&](Arrival& arrival) {
    const protocol::UnsetBytes& bytes = arrival.bytes;
    if (bytes.first_run_in(groups) == nullptr) return false;
    const Range* run = bytes.first_run_in(access.range);
    if (run == nullptr) return --arrival.looks_left == 0 || access.is_answer;
    if (access.is_answer) {
      log.add(bytes.on_hand_in(access.range, place));
    } else if (const auto read = bytes.on_read(access.range, place); read && access.uses_value) {
      log.add(*read);
    }
    return true;
  }) > 0;
}

std::vector<Range> UnsetOnHost::watched() const {
  std::vector<Range> ranges;
  for (const Arrival& arrival : arrivals_) {
    ranges.insert(ranges.end(), arrival.bytes.runs.begin(), arrival.bytes.runs.end());
  }
  return ranges;
}

}  // namespace warpgrade::vgpu::server
