#include "vgpu/device/check/sync_order.h"

#include <algorithm>

namespace warpgrade::vgpu {
namespace {

/// An access followed by more releases than this gets the benefit of the doubt.
constexpr ptrdiff_t kReleasesSearched = 2048;
/// So do all of a block's accesses once it has made this many.
constexpr size_t kReleasesKept = 1 << 18;

uint64_t location_of(const Context& context, const Access& access, int lane) {
  const Region& region = access.region;
  if (region.buffer != nullptr) return region.buffer->address + access.offsets[lane];
  return uint64_t{1} << 63 | context.block->number << 30 | region.array << 18 |
         access.offsets[lane];
}

}  // namespace

void SyncOrder::begin_launch() {
  launch_start_ = ++now_;
  running_ = 0;
  runs_.clear();
  releases_.clear();
  is_relay_.clear();
}

void SyncOrder::on_block_start(const Block& block) {
  if (blocks_.size() <= block.seat) blocks_.resize(block.seat + 1);
  on_block_resume(block);
  std::vector<WarpOrder> warps = std::move(block_->warps);
  warps.assign(block.warps.size(), {});
  *block_ = {
      .number = block.number, .start = now_, .last_barrier = now_, .warps = std::move(warps)};
  if (running_++ == 0) oldest_start_ = now_;
}

void SyncOrder::on_block_resume(const Block& block) {
  block_ = &blocks_[block.seat];
  runs_.push_back({++now_, block.number});
}

void SyncOrder::on_block_end() { --running_; }

void SyncOrder::on_warp_sync(const Warp& warp, Mask lanes) {
  WarpOrder& order = block_->warps[warp.index];
  order.any_synced = ++now_;
  // Lanes that have exited count as having taken part.
  if ((warp.live & ~lanes) == 0) {
    order.all_synced = now_;
    return;
  }
  order.pairs.resize(kWarpSize);
  LaneTimes known{};
  for (const int member : EachLane{lanes}) {
    for (int lane = 0; lane < kWarpSize; ++lane)
      known[lane] = std::max(known[lane], order.pairs[member][lane]);
    known[member] = now_;
  }
  for (const int member : EachLane{lanes}) order.pairs[member] = known;
}

void SyncOrder::on_fence(FenceScope scope) {
  block_->any_fence = ++now_;
  if (scope == FenceScope::device) block_->device_fence = now_;
}

[[gnu::noinline]] void SyncOrder::on_signal(const Context& context, const Access& access) {
  const bool releases = access.action != Action::load && block_->any_fence != 0;
  if (!releases && is_relay_.empty()) return;
  // Releases come first, and at the same time as the acquires, since any lane of one atomic may be
  // the last to go.
  ++now_;
  for (const int lane : EachLane{releases ? access.lanes : 0}) {
    release(location_of(context, access, lane), context.warp->thread(lane));
  }
  for (const int lane : EachLane{access.action != Action::store ? access.lanes : 0}) {
    acquire(location_of(context, access, lane), context.warp->index);
  }
}

uint64_t SyncOrder::block_of(Stamp stamp) const {
  return std::prev(std::ranges::upper_bound(runs_, stamp.time(), {}, &Run::start))->block;
}

void SyncOrder::acquire(uint64_t location, uint32_t warp) {
  const auto signal = is_relay_.find(location);
  if (signal == is_relay_.end()) return;
  if (signal->second) block_->relayed = now_;
  Acquired& acquired = block_->acquired[location];
  if (acquired.latest < block_->last_barrier) acquired.before_barrier = acquired.latest;
  acquired.latest = acquired.by_warp[warp] = now_;
}

void SyncOrder::release(uint64_t location, uint32_t thread) {
  const BlockOrder& block = *block_;
  is_relay_[location] |=
      block.relayed != 0 || block.acquired.size() > block.acquired.count(location);
  std::vector<Release>& releases = releases_[block.number];
  if (releases.size() == kReleasesKept) return;
  releases.push_back({now_, location, block.any_fence, block.device_fence, block.last_barrier,
                      block.warps[thread / kWarpSize].any_synced, thread});
}

uint64_t SyncOrder::time_of_acquiring(uint64_t location, uint32_t warp) const {
  const auto entry = block_->acquired.find(location);
  if (entry == block_->acquired.end()) return block_->relayed;
  const Acquired& acquired = entry->second;
  const uint64_t by_block =
      acquired.latest < block_->last_barrier ? acquired.latest : acquired.before_barrier;
  return std::max({by_block, acquired.by_warp[warp], block_->relayed});
}

bool SyncOrder::is_published(Stamp earlier, uint32_t thread) const {
  const uint64_t writer = block_of(earlier);
  const auto entry = releases_.find(writer);
  if (entry == releases_.end()) return false;
  const std::vector<Release>& releases = entry->second;
  const uint64_t time = earlier.time();
  const auto first = std::ranges::upper_bound(releases, time, {}, &Release::time);
  if (releases.end() - first > kReleasesSearched || releases.size() == kReleasesKept) return true;
  return std::any_of(first, releases.end(), [&](const Release& release) {
    const bool fenced =
        time < (writer == block_->number ? release.any_fence : release.device_fence);
    const bool same_warp = release.thread / kWarpSize == earlier.thread() / kWarpSize;
    const bool precedes = release.thread == earlier.thread() || time < release.last_barrier ||
                          (same_warp && time < release.warp_synced);
    return fenced && precedes &&
           release.time <= time_of_acquiring(release.location, thread / kWarpSize);
  });
}

}  // namespace warpgrade::vgpu
