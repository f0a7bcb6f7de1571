#include "vgpu/device/check/access_log.h"

namespace warpgrade::vgpu {

[[gnu::noinline]] void AccessLog::add_list(const Access& access, Stamp stamp, Mask lanes) {
  entries_.push_back({stamp, nullptr, static_cast<uint32_t>(lists_.size()), lanes, 1, 0,
                      static_cast<uint8_t>(access.size), access.action});
  if (lanes == kAllLanes) {
    lists_.insert(lists_.end(), access.offsets.begin(), access.offsets.end());
    return;
  }
  LaneOffsets packed;
  auto* end = packed.data();
  for (const int lane : EachLane{lanes}) *end++ = access.offsets[lane];
  lists_.insert(lists_.end(), packed.data(), end);
}

void AccessLog::add_entry(const AccessLog& other, Entry entry, Mask lanes) {
  if (entry.pattern == nullptr) {
    const uint32_t* offset = &other.lists_[entry.start];
    entry.start = lists_.size();
    if ((entry.step & ~lanes) == 0) {
      lists_.insert(lists_.end(), offset, offset + std::popcount(entry.step));
    } else {
      for (const int lane : EachLane{entry.step}) {
        if (has_lane(lanes, lane)) lists_.push_back(*offset);
        ++offset;
      }
    }
    entry.step &= lanes;
  }
  entries_.push_back(entry);
}

Stamp AccessLog::restore(const Entry& entry, uint32_t index, Access& access) const {
  access.pattern = entry.pattern;
  access.size = entry.size;
  access.action = entry.action;
  if (entry.pattern == nullptr) {
    access.lanes = entry.step;
    const uint32_t* offset = &lists_[entry.start];
    for (const int lane : EachLane{access.lanes}) access.offsets[lane] = *offset++;
  } else {
    access.lanes = entry.pattern->lanes;
    access.lowest = entry.start + index * entry.step;
    for (int lane = 0; lane < kWarpSize; ++lane)
      access.offsets[lane] = access.lowest + entry.pattern->deltas[lane];
  }
  return {entry.stamp.bits + int64_t{index} * entry.thread_step};
}

}  // namespace warpgrade::vgpu
