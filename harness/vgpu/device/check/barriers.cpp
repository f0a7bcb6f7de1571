#include "vgpu/device/check/barriers.h"

#include <fmt/core.h>

namespace warpgrade::vgpu {
namespace {

constexpr const char* kBarrierHint =
    "Every thread of the block must reach the same __syncthreads(). Move it out of the branch or "
    "loop, and put the condition around the work instead.";

constexpr const char* kMaskHint =
    "The mask must name exactly the lanes that make the call. Let the whole warp make it, and put "
    "the condition around the use of its result. If no lane reads one outside the branch, you can "
    "instead get the mask from __ballot_sync before the branch.";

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

/// Code is laid out so that only loops jump back.
bool leads_on_to(const Function& function, const Instruction* from, const Instruction* to) {
  if (to <= from) return false;
  std::vector<bool> reached(to - from + 1);
  reached[0] = true;
  const auto reach = [&](const Instruction* at) {
    if (at > from && at <= to) reached[at - from] = true;
  };
  for (const Instruction* at = from; at < to; ++at) {
    if (!reached[at - from] || at->flow == Flow::leave || at->flow == Flow::exit) continue;
    const bool jumps = at->flow == Flow::jump || at->flow == Flow::branch;
    reach(jumps ? function.code.data() + at->target : at + 1);
    if (at->flow == Flow::branch) reach(function.code.data() + at->otherwise);
  }
  return reached.back();
}

bool have_same_callers(const Frame* a, const Frame* b) {
  for (; a != b && a->caller != nullptr && b->caller != nullptr; a = a->caller, b = b->caller) {
    if (a->return_to != b->return_to) return false;
  }
  return a->depth == b->depth;
}

Mask mask_of(const Path& path) {
  return words(path.frame->rows.data(), path.at->sources[0])[first_lane(path.lanes)];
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
      if (path.at != first->at || !have_same_callers(path.frame, first->frame))
        check_same_barrier(context, warp, path, *first);
    }
  }
  if (first == nullptr) return;
  for (const Warp& warp : context.block->warps) {
    if (warp.live != kAllLanes) check_exited(context, warp, *first);
  }
}

void BarrierChecker::check_same_barrier(const Context& context, const Warp& warp, const Path& path,
                                        const Path& first) {
  const Place& other = context.site(first.at->site).place;
  if (context.site(path.at->site).place == other) {
    // Current GPUs let such threads meet, and the optimiser may have copied the barrier itself.
    reporter_.report(Kind::divergent_barrier, Severity::warning, path.at->site, 0, [&] {
      return finding_at(context, path.at->site, warp.thread(first_lane(path.lanes)),
                        "the threads of the block reach this barrier by different ways, as from "
                        "both sides of a branch; CUDA does not promise that they meet",
                        kBarrierHint);
    });
    return;
  }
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

void BarrierChecker::on_partial_meeting(const Context& context, std::span<Path* const> paths) {
  for (const Path* path : paths.subspan(1)) {
    if (path->at == paths[0]->at || mask_of(*path) != mask_of(*paths[0])) continue;
    const bool is_first = path->at < paths[0]->at;
    check_same_call(context, is_first ? *path : *paths[0], is_first ? *paths[0] : *path);
  }
  check_named_lanes(context, *paths[0]);
}

/// Calls of one kind may meet from the two sides of a branch. Calls of different kinds never do.
void BarrierChecker::check_same_call(const Context& context, const Path& path, const Path& other) {
  const Site& own = context.site(path.at->site);
  const Site& theirs = context.site(other.at->site);
  const bool is_alike =
      own.source->body[own.statement].text == theirs.source->body[theirs.statement].text;
  if (is_alike && (path.frame != other.frame || !reporter_.recall(own, theirs, [&] {
        return leads_on_to(*path.frame->function, path.at, other.at);
      }))) {
    return;
  }
  const Severity severity = is_alike ? Severity::warning : Severity::error;
  reporter_.report(Kind::divergent_barrier, severity, path.at->site, other.at->site, [&] {
    const Place place = place_of(context, other.at->site);
    Finding finding = finding_at(
        context, path.at->site, context.warp->thread(first_lane(path.lanes)),
        fmt::format("the mask of this warp-level call names lanes ({:#010x}) that do not make it, "
                    "but the one on line {}",
                    other.lanes, place.line),
        kMaskHint);
    finding.related.push_back({place, "the other lanes are here"});
    return finding;
  });
}

/// A mask may name lanes that have returned. It should not name those that went round the call.
void BarrierChecker::check_named_lanes(const Context& context, const Path& path) {
  const Warp& warp = *context.warp;
  const Mask exited = mask_of(path) & existing_lanes(context.launch, warp) & ~warp.live;
  if (exited == 0) return;
  LastAccesses& last = last_[context.block->seat][warp.index];
  last.settle(0);
  const Instruction* access = last.settled[first_lane(exited)];
  if (access == nullptr || !comes_only_after(path, access)) return;
  reporter_.report(Kind::divergent_barrier, Severity::warning, path.at->site, 0, [&] {
    return finding_at(
        context, path.at->site, warp.thread(first_lane(path.lanes)),
        fmt::format("the mask of this warp-level call names lanes ({:#010x}) that skip "
                    "it; it goes on only once they have ended",
                    exited),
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
