#include "vgpu/device/engine/repeats.h"

#include <algorithm>
#include <bit>

namespace warpgrade::vgpu {
namespace {

constexpr uint64_t kMostBytesKept = 512 << 20;
constexpr size_t kMostKnown = 64;

/// A replay is not free, so an endless loop of them still uses up the budget.
uint64_t effort_to_replay(const std::vector<Stretch>& stretches) {
  constexpr uint64_t kLeastEffort = 1 << 14;
  constexpr uint64_t kBytesPerInstruction = 64;
  return kLeastEffort + size_of(stretches) / kBytesPerInstruction;
}

bool reads_what_it_writes(const LaunchResult& result) {
  return std::ranges::any_of(result.buffers, [](const BufferUse& use) {
    return !use.updated.empty() ||
           std::max(use.read.begin, use.written.begin) < std::min(use.read.end, use.written.end);
  });
}

}  // namespace

std::optional<Effects> Repeats::replay(const std::string& key,
                                       const std::function<bool(const Effects&)>& may_skip) {
  const auto entry = known_.find(key);
  if (entry == known_.end()) return std::nullopt;
  Known& known = entry->second;
  if (!known.recording || !is_live(known)) return std::nullopt;
  const Recording& recording = *known.recording;
  if (!may_skip(recording.effects) || !recording.before.is_in(memory_)) return std::nullopt;

  recording.changes.put_into(memory_);
  for (size_t index = 0; index < recording.warnings.size(); ++index)
    log_.repeat(index, recording.warnings[index]);
  known.runs = 0;
  known.used_at = ++uses_;
  Effects effects = recording.effects;
  effects.effort = effort_to_replay(known.stretches);
  for (size_t index = 0; index < known.stretches.size(); ++index)
    effects.result.buffers[index].buffer = known.stretches[index].buffer_in(memory_);
  return effects;
}

Effects Repeats::run(const std::string& key, const std::function<Effects()>& work) {
  std::optional<MemoryImage> before = image_before(key);
  std::vector<uint64_t> counts(log_.findings().size());
  std::ranges::transform(log_.findings(), counts.begin(), &Finding::count);
  Effects effects = work();

  const auto warnings = warnings_since(std::move(counts));
  const bool may_recur =
      effects.is_self_contained && effects.result.status == LaunchStatus::completed && warnings;
  std::vector<Stretch> stretches;
  if (may_recur) stretches = stretches_of(effects.result.buffers);
  if (!may_recur || effects.effort < 2 * effort_to_replay(stretches) ||
      size_of(stretches) > kMostBytesKept) {
    known_.erase(key);
    return effects;
  }
  Known& known = known_[key];
  const bool has_before = before && stretches == known.stretches;
  known.stretches = std::move(stretches);
  learn(known, {has_before ? std::move(*before) : MemoryImage(), {}, *warnings, effects},
        has_before);
  make_room();
  return effects;
}

bool Repeats::is_live(const Known& known) const {
  return std::ranges::all_of(known.stretches,
                             [&](const Stretch& stretch) { return stretch.buffer_in(memory_); });
}

/// What a run will touch is guessed from the latest. The steps of a simulation have the same
/// arguments and never repeat, so they are copied ever more seldom.
std::optional<MemoryImage> Repeats::image_before(const std::string& key) {
  const auto entry = known_.find(key);
  if (entry == known_.end()) return std::nullopt;
  Known& known = entry->second;
  known.recording.reset();
  if (!is_live(known) || (known.runs != 0 && !std::has_single_bit(known.runs))) return std::nullopt;
  return MemoryImage(memory_, known.stretches);
}

/// Nothing if there was an error: a bad access depends on memory that is in no stretch.
std::optional<std::vector<uint64_t>> Repeats::warnings_since(std::vector<uint64_t> counts) const {
  const std::vector<Finding>& findings = log_.findings();
  counts.resize(findings.size());
  for (size_t index = 0; index < findings.size(); ++index) {
    counts[index] = findings[index].count - counts[index];
    if (counts[index] != 0 && findings[index].severity == Severity::error) return std::nullopt;
  }
  return counts;
}

void Repeats::learn(Known& known, Recording run, bool has_before) {
  constexpr uint64_t kHeavy = 128;
  ++known.runs;
  known.used_at = ++uses_;
  if (has_before) {
    run.changes = run.before.changes_in(memory_);
    // Another thread of the host may be using the bytes between those that the work writes.
    if (!run.changes.has_bytes_of_host()) known.recording = std::move(run);
    return;
  }
  // Work that does not read what it writes would, if it were done again now, change nothing. That
  // spares a second run, which is worth a copy that may never be used if the work is heavy.
  if (run.effects.effort < kHeavy * effort_to_replay(known.stretches) ||
      reads_what_it_writes(run.effects.result) ||
      std::ranges::any_of(run.warnings, std::identity())) {
    return;
  }
  run.before = MemoryImage(memory_, known.stretches);
  run.effects.input_bytes_read = 0;
  known.recording = std::move(run);
}

void Repeats::make_room() {
  const auto bytes_kept = [&] {
    uint64_t bytes = 0;
    for (const auto& [key, known] : known_) {
      if (known.recording)
        bytes += known.recording->before.bytes_kept() + known.recording->changes.bytes_kept();
    }
    return bytes;
  };
  std::erase_if(known_, [&](const auto& entry) { return !is_live(entry.second); });
  while (known_.size() > kMostKnown || bytes_kept() > kMostBytesKept) {
    known_.erase(std::ranges::min_element(known_, {},
                                          [](const auto& entry) { return entry.second.used_at; }));
  }
}

}  // namespace warpgrade::vgpu
