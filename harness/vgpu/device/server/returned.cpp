#include "vgpu/device/server/returned.h"

#include <algorithm>

#include "channel/returned.h"

namespace warpgrade::vgpu::server {
namespace {

/// An answer that is not among the copies kept is judged by a second run instead.
constexpr uint64_t kMostBytesKept = 64 << 20;
constexpr uint64_t kBytesForEachCopy = 256;

uint64_t count_nonzero(const Part& part) {
  const std::byte* bytes = bytes_at(*part.buffer, part.range.begin);
  return part.range.size() - std::count(bytes, bytes + part.range.size(), std::byte{0});
}

}  // namespace

uint64_t ReturnedData::add(uint64_t host, const Part& part, const Provenance& provenance) {
  Copy copy{{host, host + part.range.size()}, next_order_++};
  copy.sources = provenance.sources_of(part.range);
  all_sources_.insert(copy.sources.begin(), copy.sources.end());
  uint64_t computed = 0;
  const std::vector<Range> runs = provenance.computed_in(part);
  for (const Range& run : runs) computed += run.size();
  if (provenance.any_computed(part.range) && part.range.size() <= kMostBytesKept) {
    const std::byte* bytes = bytes_at(*part.buffer, part.range.begin);
    copy.bytes.assign(bytes, bytes + part.range.size());
    copy.hosts_own = count_nonzero(part);
    for (const Range& run : runs) copy.hosts_own -= count_nonzero({part.buffer, run});
  }
  const auto forget = [&](auto old) {
    bytes_kept_ -= old->second.bytes.size() + kBytesForEachCopy;
    return copies_.erase(old);
  };
  auto old = copies_.lower_bound(host);
  while (old != copies_.end() && (old->first == host || old->second.host.end <= copy.host.end)) {
    old = forget(old);
  }
  while (!copies_.empty() && bytes_kept_ + copy.bytes.size() > kMostBytesKept) {
    forget(copies_.begin());
  }
  bytes_kept_ += copy.bytes.size() + kBytesForEachCopy;
  copies_[host] = std::move(copy);
  return computed;
}

Steps ReturnedData::sources_for_upload(Range host) const {
  Steps sources;
  auto entry = copies_.upper_bound(host.begin);
  if (entry != copies_.begin()) --entry;
  for (; entry != copies_.end() && entry->first < host.end; ++entry) {
    const Copy& copy = entry->second;
    if (copy.host.overlaps(host)) sources.insert(copy.sources.begin(), copy.sources.end());
  }
  return sources;
}

std::vector<const ReturnedData::Copy*> ReturnedData::latest_first() const {
  std::vector<const Copy*> copies;
  copies.reserve(copies_.size());
  for (const auto& [address, copy] : copies_) copies.push_back(&copy);
  std::ranges::sort(copies, std::greater(), &Copy::order);
  return copies;
}

std::vector<std::string> ReturnedData::latest_digests() const {
  constexpr size_t kMostDigests = 16;
  std::vector<std::string> digests;
  for (const Copy* copy : latest_first()) {
    if (copy->bytes.empty() || copy->hosts_own > 0 || digests.size() == kMostDigests) continue;
    digests.push_back(channel::returned_digest(
        {reinterpret_cast<const char*>(copy->bytes.data()), copy->bytes.size()}));
  }
  return digests;
}

uint64_t ReturnedData::trace_answer(uint64_t host, std::span<const std::byte> answer) {
  const std::vector<const Copy*> copies = latest_first();
  uint64_t from_kernels = 0;
  Steps sources;
  std::vector<bool> traced(answer.size());
  for (const Copy* copy : copies) {
    const Range part = copy->host.within({host, host + answer.size()});
    uint64_t same = 0;
    for (uint64_t at = part.begin; at < part.end; ++at) {
      if (traced[at - host]) continue;
      traced[at - host] = true;
      same +=
          !copy->bytes.empty() && answer[at - host] == copy->bytes[at - copy->host.begin] ? 1 : 0;
    }
    if (same > 0) sources.insert(copy->sources.begin(), copy->sources.end());
    from_kernels += same - std::min(same, copy->hosts_own);
  }
  // The host may have moved the result to another array.
  for (const Copy* copy : copies) {
    if (from_kernels == answer.size() || !std::ranges::equal(copy->bytes, answer)) continue;
    from_kernels = std::max(from_kernels, answer.size() - copy->hosts_own);
    sources = copy->sources;
  }
  if (from_kernels == answer.size()) answer_sources_ = std::move(sources);
  return from_kernels;
}

}  // namespace warpgrade::vgpu::server
