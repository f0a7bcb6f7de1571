#pragma once

// An instruction's lanes mostly keep the same distances from each other, wherever in memory they
// are. Such an access is a base plus a pattern. What is true of the pattern is worked out once, and
// the engine and the checkers then deal with the warp as a whole.

#include <array>
#include <cstddef>
#include <deque>
#include <unordered_map>
#include <vector>

#include "vgpu/device/core/lanes.h"

namespace warpgrade::vgpu {

using LaneOffsets = std::array<uint32_t, kWarpSize>;

/// Equal patterns are one object, which lives as long as the device.
struct LanePattern {
  /// Bytes that are all touched, counted from the access's lowest.
  struct Piece {
    uint32_t begin;
    uint32_t end;
  };

  /// What holds of each eight lanes of a whole warp.
  enum class Eights : uint8_t { mixed, consecutive, same };

  /// Each lane's offset above the lowest. Idle lanes repeat the first busy one.
  alignas(64) LaneOffsets deltas;
  /// Each lane's address less the first busy lane's, and all ones for a busy lane.
  alignas(64) std::array<uint64_t, kWarpSize> steps;
  alignas(64) std::array<uint64_t, kWarpSize> busy;
  Mask lanes;
  uint32_t size;  ///< of each lane's access
  uint32_t span;  ///< from the lowest byte to just past the highest
  uint32_t distinct_bytes;
  uint32_t first_delta;  ///< the first busy lane's
  uint16_t id;           ///< from 1, in order of discovery
  bool is_run;           ///< neighbouring lanes, each just after the one before
  bool is_distinct;      ///< no two lanes touch the same byte
  Eights eights;
  std::vector<Piece> pieces;  ///< ascending, and with gaps between them
};

/// Recognises the patterns that recur.
class PatternTable {
 public:
  static constexpr size_t kMaxPatterns = 4095;

  /// What is known of one instruction's accesses.
  struct Habit {
    const LanePattern* latest = nullptr;
    uint32_t strangers = 0;  ///< rises with accesses that have no pattern, and falls with others
    uint32_t passed = 0;     ///< accesses while it was high
    uint32_t added = 0;      ///< patterns that it was the first to show
    /// At the first load of a group: its lowest byte, if the whole group may be read unannounced.
    const std::byte* granted = nullptr;
  };

  /// For an access that is not like the habit's latest. Null if it is like no earlier one.
  const LanePattern* recognise(Habit& habit, const LaneOffsets& offsets, uint32_t lowest,
                               Mask lanes, uint32_t size);

  std::vector<Habit> habits;  ///< by site

 private:
  const LanePattern* find_or_add(Habit& habit, const LaneOffsets& deltas, Mask lanes,
                                 uint32_t size);

  std::deque<LanePattern> patterns_;
  std::unordered_map<uint64_t, const LanePattern*> by_digest_;
  std::array<uint64_t, 256> seen_once_{};
};

}  // namespace warpgrade::vgpu
