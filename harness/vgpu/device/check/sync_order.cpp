#include "vgpu/device/check/sync_order.h"

#include <algorithm>

namespace warpgrade::vgpu {
namespace {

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
  signals_.begin_launch();
}

void SyncOrder::on_block_start(const Block& block) {
  if (blocks_.size() <= block.seat) blocks_.resize(block.seat + 1);
  signals_.on_block_start(block);
  on_block_resume(block);
  std::vector<WarpOrder> warps = std::move(block_->warps);
  warps.assign(block.warps.size(), {});
  *block_ = {
      .number = block.number, .start = now_, .last_barrier = now_, .warps = std::move(warps)};
  if (running_++ == 0) oldest_start_ = now_;
}

void SyncOrder::on_block_resume(const Block& block) {
  block_ = &blocks_[block.seat];
  signals_.on_block_resume(block);
  runs_.push_back({++now_, block.number});
}

void SyncOrder::on_block_end() { --running_; }

void SyncOrder::on_barrier() {
  block_->last_barrier = ++now_;
  signals_.on_barrier();
}

void SyncOrder::on_meeting(const Warp& warp, Mask lanes, bool orders_memory) {
  WarpOrder& order = block_->warps[warp.index];
  order.any_met = ++now_;
  if (orders_memory) {
    order.any_synced = now_;
    signals_.on_warp_sync(warp.index);
  }
  // Lanes that have exited count as having taken part.
  if ((warp.live & ~lanes) == 0) {
    order.all_met = now_;
    if (orders_memory) order.all_synced = now_;
    return;
  }
  order.met.resize(kWarpSize);
  for (const int member : EachLane{lanes}) order.met[member] = {now_, lanes};
  if (!orders_memory) return;
  order.pairs.resize(kWarpSize);
  LaneTimes known{};
  for (const int member : EachLane{lanes}) {
    for (int lane = 0; lane < kWarpSize; ++lane)
      known[lane] = std::max(known[lane], order.pairs[member][lane]);
    known[member] = now_;
  }
  for (const int member : EachLane{lanes}) order.pairs[member] = known;
}

void SyncOrder::on_fence(const Warp& warp, Mask lanes, FenceScope scope) {
  ++now_;
  signals_.on_fence(moment(warp.index, lanes), scope);
}

[[gnu::noinline]] void SyncOrder::on_signal(const Context& context, const Access& access) {
  const bool releases = access.action != Action::load && signals_.block_has_fenced();
  if (!releases && !signals_.has_releases()) return;
  // Writes come first, and at the same time as the reads, since any lane of one atomic may be the
  // last to go.
  ++now_;
  const uint32_t warp = context.warp->index;
  for (const int lane : EachLane{releases ? access.lanes : 0})
    signals_.on_write(moment(warp, lane_bit(lane)), location_of(context, access, lane));
  const Site& site = context.site(access.instruction->site);
  // An atomic whose result is unused is a reduction, which reads no signal.
  const bool reads = access.action == Action::load || access.instruction->may_poll || site.acquires;
  for (const int lane : EachLane{reads ? access.lanes : 0})
    signals_.on_read(moment(warp, lane_bit(lane)), location_of(context, access, lane));
  if (site.acquires)
    signals_.acquire(warp, access.lanes,
                     site.is_block_scoped ? FenceScope::block : FenceScope::device);
}

uint64_t SyncOrder::block_of(Stamp stamp) const {
  return std::prev(std::ranges::upper_bound(runs_, stamp.time(), {}, &Run::start))->block;
}

Order SyncOrder::weak_order(Stamp earlier, uint32_t thread) const {
  const Order order = signals_.has_releases() ? order_by_signals(earlier, thread) : Order::none;
  if (order != Order::none || earlier.thread() / kWarpSize != thread / kWarpSize ||
      !is_from_this_block(earlier)) {
    return order;
  }
  const WarpOrder& warp = block_->warps[thread / kWarpSize];
  const auto has_met = [&](uint32_t one, uint32_t other) {
    if (warp.met.empty()) return false;
    const auto [time, lanes] = warp.met[one % kWarpSize];
    return earlier.time() < time && has_lane(lanes, other % kWarpSize);
  };
  const bool met = earlier.time() < warp.all_met || has_met(thread, earlier.thread()) ||
                   has_met(earlier.thread(), thread);
  return met ? Order::by_meeting : Order::none;
}

bool SyncOrder::has_seen(const Context& context, const Access& access, int lane,
                         Stamp earlier) const {
  return earlier.time() < signals_.time_of_reading(location_of(context, access, lane),
                                                   moment(context.warp->index, lane_bit(lane)));
}

Signals::Moment SyncOrder::moment(uint32_t warp, Mask lanes) const {
  const WarpOrder& order = block_->warps[warp];
  return {now_, block_->last_barrier, order.any_synced, order.any_met, warp, lanes};
}

[[gnu::noinline]] Order SyncOrder::order_by_signals(Stamp earlier, uint32_t thread) const {
  return signals_.order_of(earlier, block_of(earlier),
                           moment(thread / kWarpSize, lane_bit(thread % kWarpSize)));
}

}  // namespace warpgrade::vgpu
