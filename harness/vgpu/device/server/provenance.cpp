#include "vgpu/device/server/provenance.h"

#include <algorithm>
#include <cstring>

#include "channel/codec.h"
#include "vgpu/device/server/recoded_bytes.h"

namespace warpgrade::vgpu::server {
namespace {

/// The host may change its own memory unseen, so that is copied again for each launch.
constexpr uint64_t kLargestRememberedOnHost = 256 << 10;
constexpr uint64_t kLargestRemembered = 16 << 20;
/// Later launches with new figures count as repeats of their kernel's first.
constexpr size_t kMostLaunchesListed = 20'000;
/// An update in place that leaves more pieces than this is work enough, and counts whole.
constexpr size_t kMostChangedRuns = 4096;
constexpr uint64_t kWordBytes = 4;

bool holds_same(const Part& part, const std::byte* other) {
  return std::memcmp(bytes_at(*part.buffer, part.range.begin), other, part.range.size()) == 0;
}

bool is_all_zeros(const Part& part) {
  const std::byte* bytes = bytes_at(*part.buffer, part.range.begin);
  return std::all_of(bytes, bytes + part.range.size(),
                     [](std::byte b) { return b == std::byte{}; });
}

}  // namespace

Part part_of(const BufferUse& use, std::initializer_list<Extent> extents) {
  Extent all;
  for (const Extent& extent : extents) {
    if (!extent.empty()) all = {std::min(all.begin, extent.begin), std::max(all.end, extent.end)};
  }
  if (all.empty() || use.buffer->freed()) return {use.buffer};
  const uint64_t base = use.buffer->address;
  return {use.buffer, range_of(*use.buffer).within({base + all.begin, base + all.end})};
}

void Provenance::remember(const Buffer& buffer) {
  const bool on_host = is_on_host(buffer);
  if (buffer.size > (on_host ? kLargestRememberedOnHost : kLargestRemembered)) return;
  if (!on_host && remembered_.contains(buffer.address)) return;
  if (any_computed(range_of(buffer)) || (!on_host && spans_in(range_of(buffer)).empty())) return;
  remembered_[buffer.address].assign(buffer.bytes, buffer.bytes + buffer.size);
}

/// Zeros are nobody's answer in particular, so they are never an echo.
std::vector<Part> Provenance::without_echoes(const Part& written,
                                             const std::vector<Part>& read) const {
  const auto is_its_original = [&](const Part& source) {
    return source.buffer != written.buffer && source.range.size() == written.range.size() &&
           !any_computed(source.range) &&
           holds_same(written, bytes_at(*source.buffer, source.range.begin));
  };
  if (std::ranges::any_of(read, is_its_original) && !is_all_zeros(written)) return {};
  const auto before = remembered_.find(written.buffer->address);
  if (before == remembered_.end() || before->second.size() != written.buffer->size ||
      std::ranges::count(read, written.buffer, &Part::buffer) == 0) {
    return {written};
  }
  std::vector<Part> changed;
  for (uint64_t at = written.range.begin; at < written.range.end; at += kWordBytes) {
    const Part word{written.buffer, {at, std::min(at + kWordBytes, written.range.end)}};
    if (holds_same(word, &before->second[at - written.buffer->address]) && !is_all_zeros(word)) {
      continue;
    }
    if (!changed.empty() && changed.back().range.end == at) {
      changed.back().range.end = word.range.end;
    } else {
      changed.push_back(word);
    }
    if (changed.size() > kMostChangedRuns) return {written};
  }
  return changed;
}

/// The host writes its own memory unseen.
bool Provenance::is_upload(const Part& part) const {
  const auto spans = spans_in(part.range);
  return (is_on_host(*part.buffer) || !spans.empty()) &&
         std::ranges::all_of(spans, [&](const auto& entry) {
           return !entry.second.computed && steps_[entry.second.step].is_upload;
         });
}

/// A launch that reads other kernels' results may have its scale from them.
bool Provenance::is_recoded(const Part& written, const std::vector<Part>& read) const {
  if (std::ranges::any_of(read, [&](const Part& part) { return any_computed(part.range); }))
    return false;
  const auto bytes_of = [](const Part& part) {
    return std::span<const std::byte>(bytes_at(*part.buffer, part.range.begin), part.range.size());
  };
  return std::ranges::any_of(read, [&](const Part& source) {
    if (!is_upload(source)) return false;
    if (source.buffer != written.buffer || !source.range.overlaps(written.range))
      return is_recoding(bytes_of(written), bytes_of(source));
    const auto before = remembered_.find(source.buffer->address);
    return before != remembered_.end() && before->second.size() == source.buffer->size &&
           is_recoding(bytes_of(written),
                       std::span(before->second)
                           .subspan(source.range.begin - before->first, source.range.size()));
  });
}

Provenance::Launched Provenance::add_launch(const LaunchResult& result, const Place& place,
                                            bool is_listed) {
  std::vector<Part> read;
  std::vector<Part> written;
  uint64_t written_bytes = 0;
  for (const BufferUse& use : result.buffers) {
    const Part input = part_of(use, {use.read, use.updated});
    const Part output = part_of(use, {use.written, use.updated});
    if (!input.range.empty()) read.push_back(input);
    if (!output.range.empty()) written.push_back(output);
    written_bytes += output.range.size();
  }
  Steps inputs;
  for (const Part& part : read) inputs.merge(sources_of(part.range));
  // Between scattered stores, earlier launches' results live on.
  if (result.figures.counters.global_store_bytes < written_bytes) {
    for (const Part& part : written) inputs.merge(sources_of(part.range));
  }
  Launched launched{add_step(inputs, is_listed ? index_of({result.figures, place}) : kNoLaunch)};
  for (const Part& part : read) {
    if (is_on_host(*part.buffer) || !any_computed(part.range))
      steps_.back().bytes_supplied += part.buffer->size;
  }
  for (const Part& part : written) {
    const std::vector<Part> computed = without_echoes(part, read);
    const bool recodes = !computed.empty() && is_recoded(part, read);
    steps_.back().recodes |= recodes;
    if (!recodes || !recoding_is_echo_)
      std::ranges::copy(computed, std::back_inserter(launched.computed));
  }
  for (const Part& part : written) {
    forget(part.range);
    spans_[part.range.begin] = {part.range.end, launched.step};
  }
  for (const Part& part : launched.computed) {
    forget(part.range);
    spans_[part.range.begin] = {part.range.end, launched.step, true};
  }
  return launched;
}

void Provenance::add_copy(Range to, uint64_t from) {
  const auto sources = spans_in({from, from + to.size()});
  forget(to);
  for (const auto& [begin, span] : sources) {
    spans_[to.begin + (begin - from)] = {to.begin + (span.end - from), span.step, span.computed};
  }
}

void Provenance::add_upload(Range to, const Steps& sources) {
  if (to.empty()) return;
  forget(to);
  spans_[to.begin] = {to.end, add_step(sources, kNoLaunch)};
  steps_.back().is_upload = true;
}

void Provenance::forget(Range range) {
  if (range.empty()) return;
  if (auto kept = remembered_.upper_bound(range.begin); kept != remembered_.begin()) {
    --kept;
    if (range.begin < kept->first + kept->second.size()) remembered_.erase(kept);
  }
  for (const uint64_t edge : {range.begin, range.end}) {
    const auto after = spans_.lower_bound(edge);
    if (after == spans_.begin() || std::prev(after)->second.end <= edge) continue;
    Span& across = std::prev(after)->second;
    spans_[edge] = across;
    across.end = edge;
  }
  spans_.erase(spans_.lower_bound(range.begin), spans_.lower_bound(range.end));
}

std::vector<std::pair<uint64_t, Provenance::Span>> Provenance::spans_in(Range range) const {
  std::vector<std::pair<uint64_t, Span>> found;
  auto entry = spans_.upper_bound(range.begin);
  if (entry != spans_.begin()) --entry;
  for (; entry != spans_.end() && entry->first < range.end; ++entry) {
    const Range part = range.within({entry->first, entry->second.end});
    if (part.empty()) continue;
    found.emplace_back(part.begin, Span{part.end, entry->second.step, entry->second.computed});
  }
  return found;
}

Steps Provenance::sources_of(Range range) const {
  Steps steps;
  for (const auto& [begin, span] : spans_in(range)) steps.insert(span.step);
  return steps;
}

bool Provenance::any_computed(Range range) const {
  return std::ranges::any_of(spans_in(range),
                             [](const auto& entry) { return entry.second.computed; });
}

std::vector<Range> Provenance::computed_in(const Part& part) const {
  std::vector<Range> runs;
  for (const auto& [begin, span] : spans_in(part.range)) {
    if (!span.computed) continue;
    const std::vector<Range> more = runs_in_state(*part.buffer, {begin, span.end},
                                                  kByteKernelWritten, kByteKernelWritten, SIZE_MAX);
    runs.insert(runs.end(), more.begin(), more.end());
  }
  return runs;
}

Step Provenance::add_step(const Steps& inputs, uint32_t launch) {
  steps_.push_back({{inputs.begin(), inputs.end()}, launch});
  return steps_.size() - 1;
}

uint32_t Provenance::index_of(LaunchProfile launch) {
  channel::Encoder key;
  key(launch);
  if (launches_.size() >= kMostLaunchesListed && !launch_index_.contains(key.bytes())) {
    const auto first = std::ranges::find_if(launches_, [&](const LaunchProfile& listed) {
      return listed.figures.name == launch.figures.name;
    });
    if (first != launches_.end()) return first - launches_.begin();
  }
  const auto [entry, is_new] = launch_index_.try_emplace(key.bytes(), launches_.size());
  if (is_new) launches_.push_back(std::move(launch));
  return entry->second;
}

std::vector<bool> Provenance::feeding(const Steps& answer) const {
  std::vector<bool> feeds(steps_.size());
  for (const Step step : answer) feeds[step] = true;
  for (size_t step = steps_.size(); step-- > 0;) {
    if (!feeds[step]) continue;
    for (const Step input : steps_[step].inputs) feeds[input] = true;
  }
  return feeds;
}

uint64_t Provenance::bytes_supplied(const Steps& answer) const {
  const std::vector<bool> feeds = feeding(answer);
  uint64_t bytes = 0;
  for (size_t step = 0; step < steps_.size(); ++step)
    bytes += feeds[step] ? steps_[step].bytes_supplied : 0;
  return bytes;
}

bool Provenance::any_recodes(const Steps& answer) const {
  const std::vector<bool> feeds = feeding(answer);
  for (size_t step = 0; step < steps_.size(); ++step) {
    if (feeds[step] && steps_[step].recodes) return true;
  }
  return false;
}

std::vector<LaunchProfile> Provenance::launches(const Steps& answer) const {
  const std::vector<bool> feeds = feeding(answer);
  std::map<std::pair<uint32_t, bool>, uint64_t> times;
  for (size_t step = 0; step < steps_.size(); ++step) {
    if (steps_[step].launch != kNoLaunch) ++times[{steps_[step].launch, feeds[step]}];
  }
  std::vector<LaunchProfile> listed;
  for (const auto& [key, count] : times) {
    LaunchProfile& launch = listed.emplace_back(launches_[key.first]);
    launch.times = count;
    launch.feeds_answer = key.second;
  }
  return listed;
}

}  // namespace warpgrade::vgpu::server
