#include "vgpu/device/core/lane_pattern.h"

#include <algorithm>
#include <utility>

namespace warpgrade::vgpu {
namespace {

uint64_t digest_of(const LaneOffsets& deltas, Mask lanes, uint32_t size) {
  static constexpr auto kWeights = [] {
    std::array<uint64_t, kWarpSize> weights{};
    uint64_t weight = 1;
    for (uint64_t& each : weights) {
      weight *= 0x9e3779b97f4a7c15;
      each = weight ^ weight >> 29;
    }
    return weights;
  }();
  uint64_t digest = uint64_t{lanes} << 8 | size;
  for (int lane = 0; lane < kWarpSize; ++lane) digest += deltas[lane] * kWeights[lane];
  return digest * 0x9e3779b97f4a7c15;
}

/// Whether each lane is `step` bytes after the one before, within its eight.
bool eights_step_by(const LaneOffsets& deltas, uint32_t step) {
  for (int lane = 0; lane < kWarpSize; ++lane) {
    if (deltas[lane] != deltas[lane & ~7] + lane % 8 * step) return false;
  }
  return true;
}

void find_pieces(LanePattern& pattern) {
  LaneOffsets sorted = pattern.deltas;
  std::ranges::sort(sorted);
  const auto end = std::unique(sorted.begin(), sorted.end());
  pattern.distinct_bytes = (end - sorted.begin()) * pattern.size;
  pattern.is_distinct = end - sorted.begin() == std::popcount(pattern.lanes);
  for (auto delta = sorted.begin(); delta != end; ++delta) {
    if (pattern.pieces.empty() || pattern.pieces.back().end < *delta)
      pattern.pieces.push_back({*delta, 0});
    pattern.span = pattern.pieces.back().end = *delta + pattern.size;
  }
}

LanePattern make_pattern(const LaneOffsets& deltas, Mask lanes, uint32_t size) {
  const int first = first_lane(lanes);
  LanePattern pattern{.deltas = deltas, .lanes = lanes, .size = size, .first_delta = deltas[first]};
  pattern.is_run = std::countr_one(lanes >> first) == std::popcount(lanes);
  for (const int lane : EachLane{lanes}) {
    pattern.steps[lane] = uint64_t{deltas[lane]} - pattern.first_delta;
    pattern.busy[lane] = UINT64_MAX;
    pattern.is_run &= deltas[lane] == (lane - first) * size;
  }
  if (lanes == kAllLanes && eights_step_by(deltas, size))
    pattern.eights = LanePattern::Eights::consecutive;
  if (lanes == kAllLanes && eights_step_by(deltas, 0)) pattern.eights = LanePattern::Eights::same;
  find_pieces(pattern);
  return pattern;
}

}  // namespace

const LanePattern* PatternTable::recognise(Habit& habit, const LaneOffsets& offsets,
                                           uint32_t lowest, Mask lanes, uint32_t size) {
  // An instruction whose addresses come from data is looked at only now and then.
  constexpr uint32_t kPatience = 64;
  if (habit.strangers >= kPatience && ++habit.passed % kPatience > 3) return nullptr;
  LaneOffsets deltas;
  for (int lane = 0; lane < kWarpSize; ++lane) deltas[lane] = offsets[lane] - lowest;
  const LanePattern* pattern = find_or_add(habit, deltas, lanes, size);
  if (pattern == nullptr) {
    habit.strangers = std::min(habit.strangers + 1, kPatience + 8);
    return nullptr;
  }
  // Data now and then falls into a known pattern too, so one proves little.
  habit.strangers -= std::min(habit.strangers, 2U);
  return habit.latest = pattern;
}

const LanePattern* PatternTable::find_or_add(Habit& habit, const LaneOffsets& deltas, Mask lanes,
                                             uint32_t size) {
  const uint64_t digest = digest_of(deltas, lanes, size);
  if (const auto entry = by_digest_.find(digest); entry != by_digest_.end()) {
    const LanePattern& known = *entry->second;
    return known.deltas == deltas && known.lanes == lanes && known.size == size ? &known : nullptr;
  }
  // Each shape of launch brings an instruction a few; more would only crowd the table.
  constexpr uint32_t kMostForOneInstruction = 96;
  if (habit.added == kMostForOneInstruction) return nullptr;
  if (std::exchange(seen_once_[digest >> 56], digest) != digest || patterns_.size() == kMaxPatterns)
    return nullptr;
  LanePattern& pattern = patterns_.emplace_back(make_pattern(deltas, lanes, size));
  ++habit.added;
  pattern.id = patterns_.size();
  return by_digest_[digest] = &pattern;
}

}  // namespace warpgrade::vgpu
