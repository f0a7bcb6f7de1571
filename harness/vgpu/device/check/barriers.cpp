#include "vgpu/device/check/barriers.h"

#include <fmt/core.h>

namespace warpgrade::vgpu {
namespace {

constexpr const char* kBarrierHint =
    "Every thread of the block must reach the same __syncthreads(). Move it out of the branch or "
    "loop, and put the condition around the work instead.";

constexpr const char* kMaskHint =
    "The mask must name exactly the lanes that make the call. Let the whole warp make it, or get "
    "the mask from __ballot_sync before the branch.";

bool can_reach(const Function& function, const Instruction* from, const Instruction* to) {
  const Instruction* code = function.code.data();
  std::vector<bool> seen(function.code.size());
  for (std::vector<const Instruction*> pending{from}; !pending.empty();) {
    const Instruction* at = pending.back();
    pending.pop_back();
    if (at == to) return true;
    if (seen[at - code] || at->flow == Flow::leave || at->flow == Flow::exit) continue;
    seen[at - code] = true;
    const bool jumps = at->flow == Flow::jump || at->flow == Flow::branch;
    pending.push_back(jumps ? code + at->target : at + 1);
    if (at->flow == Flow::branch) pending.push_back(code + at->otherwise);
  }
  return false;
}

Mask existing_lanes(const Launch& launch, const Warp& warp) {
  const uint64_t count = volume(launch.request.block) - warp.thread(0);
  return count >= kWarpSize ? kAllLanes : lane_bit(static_cast<int>(count)) - 1;
}

}  // namespace

void BarrierChecker::on_block_start(const Context& context) {
  if (last_.size() <= context.block->seat) last_.resize(context.block->seat + 1);
  last_[context.block->seat].assign(context.block->warps.size(), {});
}

void BarrierChecker::on_barrier(const Context& context) {
  const Path* first = nullptr;
  for (const Warp& warp : context.block->warps) {
    for (const Path& path : warp.paths) {
      if (first == nullptr) first = &path;
      if (path.at != first->at) check_same_barrier(context, warp, path, *first);
    }
  }
  if (first == nullptr) return;
  for (const Warp& warp : context.block->warps) {
    if (warp.live != kAllLanes) check_exited(context, warp, *first);
  }
}

void BarrierChecker::check_same_barrier(const Context& context, const Warp& warp, const Path& path,
                                        const Path& first) {
  // The optimiser may have copied one barrier of the source.
  const Place& other = context.site(first.at->site).place;
  if (context.site(path.at->site).place == other) return;
  reporter_.report(Kind::divergent_barrier, Severity::error, path.at->site, first.at->site, [&] {
    Finding finding = finding_at(
        context, path.at->site, warp.thread(first_lane(path.lanes)),
        fmt::format("some threads of the block wait at this barrier while others wait at the one "
                    "on line {}",
                    other.line),
        kBarrierHint);
    finding.related.push_back({other, "other threads wait here"});
    return finding;
  });
}

void BarrierChecker::check_exited(const Context& context, const Warp& warp, const Path& waiting) {
  LastAccesses& last = last_[context.block->seat][warp.index];
  const Mask exited = existing_lanes(context.launch, warp) & ~warp.live & ~last.judged;
  if (exited == 0) return;
  last.judged |= exited;
  last.settle(0);
  const SiteId site = waiting.at->site;
  for (const int lane : EachLane{exited}) {
    const Instruction* access = last.settled[lane];
    const bool went_on = access != nullptr && comes_only_after(waiting, access);
    reporter_.report(
        Kind::divergent_barrier, went_on ? Severity::error : Severity::warning, site, 0, [&] {
          Finding finding = finding_at(
              context, site, warp.thread(lane),
              went_on
                  ? "some threads of the block skip this barrier and go on to the code after it"
                  : "some threads of the block return without reaching this barrier; current GPUs "
                    "allow that, but CUDA does not promise it",
              kBarrierHint);
          if (went_on)
            finding.related.push_back({place_of(context, access->site), "they go on to here"});
          return finding;
        });
  }
}

bool BarrierChecker::comes_only_after(const Path& barrier, const Instruction* access) {
  const auto [entry, is_new] = known_orders_.try_emplace({barrier.at, access}, false);
  const Function& function = *barrier.frame->function;
  if (is_new) {
    entry->second =
        can_reach(function, barrier.at, access) && !can_reach(function, access, barrier.at);
  }
  return entry->second;
}

void BarrierChecker::on_lanes_outside_mask(const Context& context, const Instruction& collective,
                                           Mask lanes) {
  reporter_.report(Kind::divergent_barrier, Severity::error, collective.site, 0, [&] {
    const int lane = first_lane(lanes);
    return finding_at(
        context, collective.site, context.warp->thread(lane),
        fmt::format("lane {} makes this warp-level call, but its mask {:#010x} leaves "
                    "that lane out",
                    lane, words(context.frame->rows.data(), collective.sources[0])[lane]),
        kMaskHint);
  });
}

void BarrierChecker::on_lanes_missing(const Context& context, const Path& path, Mask missing) {
  reporter_.report(Kind::divergent_barrier, Severity::error, path.at->site, 0, [&] {
    return finding_at(
        context, path.at->site, context.warp->thread(first_lane(path.lanes)),
        fmt::format("the mask of this warp-level call names lanes ({:#010x}) that never "
                    "reach it, because they wait at a barrier",
                    missing),
        kMaskHint);
  });
}

}  // namespace warpgrade::vgpu
