#pragma once

#include <vector>

#include "vgpu/device/check/stamp.h"
#include "vgpu/device/core/observer.h"

namespace warpgrade::vgpu {

/// Calls `visit(begin, end)` on ranges of bytes that together are those of `access`.
template <class Visit>
[[gnu::always_inline]] inline void for_each_piece(const Access& access, Visit visit) {
  if (access.pattern != nullptr) {
    for (const LanePattern::Piece piece : access.pattern->pieces)
      visit(access.lowest + piece.begin, access.lowest + piece.end);
  } else {
    for (const int lane : EachLane{access.lanes})
      visit(access.offsets[lane], access.offsets[lane] + access.size);
  }
}

/// Accesses to one region, in the order of their times. An instruction that walks through memory in
/// even steps, lap by lap or warp by warp, takes one entry.
class AccessLog {
 public:
  struct Entry {
    Stamp stamp;                 ///< of the first access, for lane 0
    const LanePattern* pattern;  ///< if null, the busy lanes' offsets are listed
    uint32_t start;              ///< the first access's lowest offset, or where the list begins
    uint32_t step;               ///< from one access's offset to the next, or the listed lanes
    uint32_t count;
    int16_t thread_step;
    uint8_t size;
    Action action;
  };

  /// Only `lanes` of an access without a pattern are kept.
  void add(const Access& access, Stamp stamp, Mask lanes) {
    if (access.pattern == nullptr) return add_list(access, stamp, lanes);
    uint32_t& latest = latest_[stamp.site() % latest_.size()];
    if (latest < entries_.size() && extend(entries_[latest], access, stamp)) return;
    latest = entries_.size();
    entries_.push_back({stamp, access.pattern, access.lowest, 0, 1, 0,
                        static_cast<uint8_t>(access.size), access.action});
  }

  /// Copies an entry of `other`; of a list, only `lanes`.
  void add_entry(const AccessLog& other, Entry entry, Mask lanes);

  void clear() {
    entries_.clear();
    lists_.clear();
  }

  const std::vector<Entry>& entries() const { return entries_; }

  /// Calls `visit(begin, end, lanes)` on the entry's ranges of bytes. `lanes` has all that are
  /// there.
  template <class Visit>
  void for_each_range(const Entry& entry, Visit visit) const {
    if (entry.pattern == nullptr) {
      const uint32_t* offset = &lists_[entry.start];
      for (const int lane : EachLane{entry.step}) {
        visit(*offset, *offset + entry.size, lane_bit(lane));
        ++offset;
      }
      return;
    }
    for (uint32_t index = 0; index < (entry.step == 0 ? 1 : entry.count); ++index) {
      const uint32_t lowest = entry.start + index * entry.step;
      for (const LanePattern::Piece piece : entry.pattern->pieces)
        visit(lowest + piece.begin, lowest + piece.end, kAllLanes);
    }
  }

  /// Calls `visit(access, stamp)` on each. An access lacks its instruction, region and `end`.
  template <class Visit>
  void for_each_access(const Visit& visit) const {
    Access access{};
    for (const Entry& entry : entries_) {
      const bool repeats = entry.step == 0 && entry.thread_step == 0;
      for (uint32_t index = 0; index < (repeats ? 1 : entry.count); ++index)
        visit(access, restore(entry, index, access));
    }
  }

 private:
  static bool extend(Entry& entry, const Access& access, Stamp stamp) {
    const auto threads = static_cast<int64_t>(stamp.bits - entry.stamp.bits);
    if (entry.pattern != access.pattern) return false;
    if (entry.count == 1) {
      if (stamp.time() != entry.stamp.time() || stamp.site() != entry.stamp.site()) return false;
      entry.step = access.lowest - entry.start;
      entry.thread_step = static_cast<int16_t>(threads);
    } else if (access.lowest != entry.start + entry.count * entry.step ||
               threads != int64_t{entry.count} * entry.thread_step || entry.count == UINT32_MAX) {
      return false;
    }
    ++entry.count;
    return true;
  }

  void add_list(const Access& access, Stamp stamp, Mask lanes);
  Stamp restore(const Entry& entry, uint32_t index, Access& access) const;

  std::vector<Entry> entries_;
  std::vector<uint32_t> lists_;
  std::array<uint32_t, 64> latest_{};  ///< by site, a guess at its entry
};

}  // namespace warpgrade::vgpu
