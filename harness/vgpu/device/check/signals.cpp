#include "vgpu/device/check/signals.h"

#include <algorithm>
#include <ranges>

namespace warpgrade::vgpu {
namespace {

constexpr uint64_t kNever = UINT64_MAX;

/// A fence serves its own scope and every narrower one.
constexpr size_t scopes_of(FenceScope scope) { return static_cast<size_t>(scope) + 1; }

uint32_t thread_at(const Signals::Moment& moment) {
  return moment.warp * kWarpSize + first_lane(moment.lanes);
}

/// For an earlier and a later moment of one block.
bool precedes(const Signals::Moment& a, const Signals::Moment& b, bool in_step) {
  return a.time < b.last_barrier ||
         (a.warp == b.warp &&
          ((a.lanes & b.lanes) != 0 || a.time < (in_step ? b.last_meeting : b.last_sync)));
}

}  // namespace

void Signals::begin_launch() {
  outboxes_.clear();
  relays_.clear();
}

void Signals::on_block_start(const Block& block) {
  if (blocks_.size() <= block.seat) blocks_.resize(block.seat + 1);
  on_block_resume(block);
  *block_ = {.number = block.number, .warps = block.warps.size()};
}

void Signals::share(std::span<Horizon> threads) {
  Horizon known;
  for (const Horizon& own : threads) {
    known.read = std::max(known.read, own.read);
    for (size_t scope = 0; scope < known.fenced.size(); ++scope)
      known.fenced[scope] = std::max(known.fenced[scope], own.fenced[scope]);
  }
  std::ranges::fill(threads, known);
}

void Signals::on_barrier() {
  block_->fenced_before = block_->barrier_before_fence;
  share(block_->horizons);
}

void Signals::on_warp_sync(uint32_t warp) {
  if (!block_->horizons.empty())
    share(std::span(block_->horizons).subspan(size_t{warp} * kWarpSize, kWarpSize));
}

void Signals::on_fence(const Moment& now, FenceScope scope) {
  RunningBlock& block = *block_;
  if (block.outbox == nullptr) {
    block.outbox = &outboxes_[block.number];
    block.outbox->fences.resize(block.warps);
  }
  block.last_fence = now.time;
  for (size_t each = 0; each < scopes_of(scope); ++each) {
    block.outbox->fences[now.warp][each].push_back(now);
    block.barrier_before_fence[each] = now.last_barrier;
  }
  acquire(now.warp, now.lanes, scope);
}

void Signals::acquire(uint32_t warp, Mask lanes, FenceScope scope) {
  for (const int lane : EachLane{block_->horizons.empty() ? 0 : lanes}) {
    Horizon& horizon = block_->horizons[warp * kWarpSize + lane];
    std::fill_n(horizon.fenced.begin(), scopes_of(scope), horizon.read);
  }
}

void Signals::on_write(const Moment& now, uint64_t location) {
  RunningBlock& block = *block_;
  relays_.on_write(block.number, location, block.news);
  block.news.clear();
  const uint64_t horizon =
      block.horizons.empty()
          ? 0
          : block.horizons[thread_at(now)].fenced[static_cast<size_t>(FenceScope::device)];
  std::vector<Release>& releases = block.outbox->releases[location];
  // A warp that spins, or counts, releases the same thing again and again.
  const uint64_t news = std::max({block.last_fence, now.last_barrier, now.last_meeting});
  for (Release& earlier : releases | std::views::reverse) {
    if (earlier.time < news) break;
    if (earlier.warp != now.warp) continue;
    earlier.lanes |= now.lanes;
    earlier.device_horizon = std::max(earlier.device_horizon, horizon);
    return;
  }
  releases.push_back({now, block.fenced_before, horizon});
}

void Signals::on_read(const Moment& now, uint64_t location) {
  if (!relays_.is_signal(location)) return;
  RunningBlock& block = *block_;
  const auto [reads, is_new] = block.reads.try_emplace(location);
  if (is_new) block.news.push_back(location);
  reads->second.last.note(now.time, now.last_barrier);
  WarpReads& warp = reads->second.by_warp[now.warp];
  warp.last.note(now.time, now.last_sync);
  warp.by_lane[first_lane(now.lanes)] = now.time;
  block.horizons.resize(block.warps * kWarpSize);
  block.last_read = block.horizons[thread_at(now)].read = now.time;
}

bool Signals::is_relayed(uint64_t location) const {
  RunningBlock& block = *block_;
  if (block.relayed_at != block.last_read) {
    const auto read = std::views::keys(block.reads);
    block.relayed = relays_.behind({read.begin(), read.end()});
    block.relayed_at = block.last_read;
  }
  return !block.relayed || block.relayed->contains(location);
}

uint64_t Signals::time_of_reading(uint64_t location, const Reader& reader) const {
  const Moment& now = reader.now;
  if (block_->reads.empty()) return 0;
  if (reader.by_relay && is_relayed(location)) {
    const auto warp = std::span(block_->horizons).subspan(size_t{now.warp} * kWarpSize, kWarpSize);
    return reader.in_step ? std::ranges::max(warp, {}, &Horizon::read).read
                          : warp[first_lane(now.lanes)].read;
  }
  const auto reads = block_->reads.find(location);
  if (reads == block_->reads.end()) return 0;
  const uint64_t by_block = reads->second.last.known_to_all(now.last_barrier);
  const auto warp = reads->second.by_warp.find(now.warp);
  if (warp == reads->second.by_warp.end()) return by_block;
  return std::max({by_block, warp->second.by_lane[first_lane(now.lanes)],
                   warp->second.last.known_to_all(reader.in_step ? kNever : now.last_sync)});
}

uint64_t Signals::time_of_reading(uint64_t location, const Moment& now) const {
  const uint64_t directly = time_of_reading(location, {now, false, true});
  return directly != 0 ? directly : time_of_reading(location, {now, true, true});
}

/// Whether a fence lies on the way from the access to the release.
bool Signals::is_fenced(const Parcel& parcel, const Release& release, bool in_step) {
  const auto scope = static_cast<size_t>(parcel.scope);
  const Moment& access = parcel.access;
  if (access.time < release.fenced_before[scope]) return true;
  return std::ranges::any_of(std::array{access.warp, release.warp}, [&](uint32_t warp) {
    const std::vector<Moment>& fences = parcel.outbox.fences[warp][scope];
    return std::any_of(std::ranges::upper_bound(fences, access.time, {}, &Moment::time),
                       std::ranges::upper_bound(fences, release.time, {}, &Moment::time),
                       [&](const Moment& fence) {
                         return precedes(access, fence, in_step) &&
                                precedes(fence, release, in_step);
                       });
  });
}

uint64_t Signals::first_release(const Parcel& parcel, const std::vector<Release>& releases,
                                uint64_t deadline, bool in_step) {
  for (auto release = std::ranges::upper_bound(releases, parcel.access.time, {}, &Release::time);
       release != releases.end() && release->time <= deadline; ++release) {
    if (parcel.handed_over <= release->device_horizon ||
        (precedes(parcel.access, *release, in_step) && is_fenced(parcel, *release, in_step)))
      return release->time;
  }
  return kNever;
}

uint64_t Signals::first_release_read(const Parcel& parcel, const Reader& reader) const {
  const auto& by_location = parcel.outbox.releases;
  uint64_t first = kNever;
  const auto consider = [&](uint64_t location, const std::vector<Release>& releases) {
    first = std::min(
        first, first_release(parcel, releases, time_of_reading(location, reader), reader.in_step));
  };
  if (reader.by_relay || by_location.size() <= block_->reads.size()) {
    for (const auto& [location, releases] : by_location) consider(location, releases);
    return first;
  }
  for (const auto& [location, reads] : block_->reads) {
    if (const auto entry = by_location.find(location); entry != by_location.end())
      consider(location, entry->second);
  }
  return first;
}

Order Signals::order_of(Parcel parcel, const Reader& reader) const {
  uint64_t released = first_release_read(parcel, reader);
  if (released == kNever && parcel.scope == FenceScope::device) {
    // Another thread of the writer's block may have taken it over, and released it further.
    const Parcel within_block{parcel.outbox, parcel.access, FenceScope::block, kNever};
    for (const auto& [location, releases] : parcel.outbox.releases) {
      parcel.handed_over = std::min(parcel.handed_over,
                                    first_release(within_block, releases, kNever, reader.in_step));
    }
    released = first_release_read(parcel, reader);
  }
  if (released == kNever) return Order::none;
  const ByScope& fenced = block_->horizons[thread_at(reader.now)].fenced;
  if (released <= fenced[static_cast<size_t>(parcel.scope)]) return Order::full;
  return released <= fenced[static_cast<size_t>(FenceScope::block)] ? Order::narrowly_acquired
                                                                    : Order::unacquired;
}

Order Signals::order_of(Stamp earlier, uint64_t writer, const Moment& now) const {
  const auto entry = outboxes_.find(writer);
  if (entry == outboxes_.end() || block_->reads.empty()) return Order::none;
  const Moment access{.time = earlier.time(),
                      .warp = earlier.thread() / kWarpSize,
                      .lanes = lane_bit(static_cast<int>(earlier.thread() % kWarpSize))};
  const Parcel parcel{entry->second, access,
                      writer == block_->number ? FenceScope::block : FenceScope::device, kNever};
  // Following relays is costly, and seldom needed.
  if (order_of(parcel, {now, false, false}) == Order::full) return Order::full;
  if (const Order order = order_of(parcel, {now, true, false}); order != Order::none) return order;
  return order_of(parcel, {now, true, true}) == Order::none ? Order::none : Order::by_meeting;
}

}  // namespace warpgrade::vgpu
