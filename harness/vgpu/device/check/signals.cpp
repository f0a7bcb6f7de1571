#include "vgpu/device/check/signals.h"

#include <algorithm>
#include <ranges>

namespace warpgrade::vgpu {
namespace {

constexpr uint64_t kNever = UINT64_MAX;

/// A fence serves its own scope and every narrower one.
constexpr size_t scopes_of(FenceScope scope) { return static_cast<size_t>(scope) + 1; }

}  // namespace

void Signals::begin_launch() {
  outboxes_.clear();
  is_relay_.clear();
}

void Signals::on_block_start(const Block& block) {
  if (blocks_.size() <= block.seat) blocks_.resize(block.seat + 1);
  on_block_resume(block);
  std::vector<Horizon> horizons = std::move(block_->horizons);
  horizons.assign(block.warps.size(), {});
  *block_ = {.number = block.number, .horizons = std::move(horizons)};
}

void Signals::on_barrier() {
  if (block_->reads.empty()) return;
  Horizon& known = block_->at_barrier;
  for (const Horizon& own : block_->horizons) {
    known.read = std::max(known.read, own.read);
    for (size_t scope = 0; scope < known.fenced.size(); ++scope)
      known.fenced[scope] = std::max(known.fenced[scope], own.fenced[scope]);
  }
  std::ranges::fill(block_->horizons, known);
}

void Signals::on_fence(const Moment& now, FenceScope scope) {
  RunningBlock& block = *block_;
  if (block.outbox == nullptr) {
    block.outbox = &outboxes_[block.number];
    block.outbox->fences.resize(block.horizons.size());
  }
  block.last_fence = now.time;
  for (size_t each = 0; each < scopes_of(scope); ++each) {
    block.outbox->fences[now.warp][each].push_back(now.time);
    block.barrier_before_fence[each] = now.last_barrier;
  }
  acquire(now.warp, scope);
}

void Signals::acquire(uint32_t warp, FenceScope scope) {
  Horizon& horizon = block_->horizons[warp];
  std::fill_n(horizon.fenced.begin(), scopes_of(scope), horizon.read);
}

void Signals::on_write(const Moment& now, uint64_t location) {
  const RunningBlock& block = *block_;
  is_relay_[location] |= block.relayed != 0 || block.reads.size() > block.reads.count(location);
  std::vector<Release>& releases = block.outbox->releases[location];
  // A warp that spins, or counts, releases the same thing again and again.
  const uint64_t news = std::max({block.last_fence, now.last_barrier, now.last_meeting});
  for (Release& earlier : releases | std::views::reverse) {
    if (earlier.time < news) break;
    if (earlier.warp != now.warp) continue;
    earlier.lanes |= now.lanes;
    return;
  }
  releases.push_back({now, block.barrier_before_fence,
                      block.horizons[now.warp].fenced[static_cast<size_t>(FenceScope::device)]});
}

void Signals::on_read(const Moment& now, uint64_t location) {
  const auto signal = is_relay_.find(location);
  if (signal == is_relay_.end()) return;
  if (signal->second) block_->relayed = now.time;
  Reads& reads = block_->reads[location];
  if (reads.latest < now.last_barrier) reads.before_barrier = reads.latest;
  block_->horizons[now.warp].read = reads.latest = reads.by_warp[now.warp] = now.time;
}

uint64_t Signals::time_of_reading(uint64_t location, const Moment& now) const {
  const auto entry = block_->reads.find(location);
  if (entry == block_->reads.end()) return block_->relayed;
  const Reads& reads = entry->second;
  const uint64_t by_block = reads.latest < now.last_barrier ? reads.latest : reads.before_barrier;
  return std::max({by_block, reads.by_warp[now.warp], block_->relayed});
}

uint64_t Signals::first_release(const Parcel& parcel, const std::vector<Release>& releases,
                                uint64_t deadline) {
  const uint64_t time = parcel.access.time();
  const uint32_t warp = parcel.access.thread() / kWarpSize;
  const auto scope = static_cast<size_t>(parcel.scope);
  const std::vector<uint64_t>& fences = parcel.outbox.fences[warp][scope];
  const auto own_fence = std::ranges::upper_bound(fences, time);
  for (auto release = std::ranges::upper_bound(releases, time, {}, &Release::time);
       release != releases.end() && release->time <= deadline; ++release) {
    const bool fenced = time < release->barrier_before_fence[scope] ||
                        (own_fence != fences.end() && *own_fence < release->time);
    const bool follows =
        time < release->last_barrier ||
        (release->warp == warp && (time < release->last_meeting ||
                                   has_lane(release->lanes, parcel.access.thread() % kWarpSize)));
    if ((fenced && follows) || parcel.handed_over <= release->device_horizon) return release->time;
  }
  return kNever;
}

uint64_t Signals::first_release_read(const Parcel& parcel, const Moment& now) const {
  const auto& by_location = parcel.outbox.releases;
  uint64_t first = kNever;
  const auto consider = [&](uint64_t location, const std::vector<Release>& releases) {
    first = std::min(first, first_release(parcel, releases, time_of_reading(location, now)));
  };
  if (block_->relayed != 0 || by_location.size() <= block_->reads.size()) {
    for (const auto& [location, releases] : by_location) consider(location, releases);
    return first;
  }
  for (const auto& [location, reads] : block_->reads) {
    if (const auto entry = by_location.find(location); entry != by_location.end())
      consider(location, entry->second);
  }
  return first;
}

Order Signals::order_of(Stamp earlier, uint64_t writer, const Moment& now) const {
  const auto entry = outboxes_.find(writer);
  if (entry == outboxes_.end() || block_->reads.empty()) return Order::none;
  const Outbox& outbox = entry->second;
  const FenceScope scope = writer == block_->number ? FenceScope::block : FenceScope::device;
  uint64_t released = first_release_read({outbox, earlier, scope, kNever}, now);
  if (released == kNever && scope == FenceScope::device) {
    // Another thread of the writer's block may have taken it over, and released it further.
    uint64_t handed_over = kNever;
    for (const auto& [location, releases] : outbox.releases) {
      handed_over =
          std::min(handed_over,
                   first_release({outbox, earlier, FenceScope::block, kNever}, releases, kNever));
    }
    released = first_release_read({outbox, earlier, scope, handed_over}, now);
  }
  if (released == kNever) return Order::none;
  const ByScope& fenced = block_->horizons[now.warp].fenced;
  if (released <= fenced[static_cast<size_t>(scope)]) return Order::full;
  return released <= fenced[static_cast<size_t>(FenceScope::block)] ? Order::narrowly_acquired
                                                                    : Order::unacquired;
}

}  // namespace warpgrade::vgpu
