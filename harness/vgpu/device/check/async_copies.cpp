#include "vgpu/device/check/async_copies.h"

#include <fmt/core.h>

#include <algorithm>

namespace warpgrade::vgpu {
namespace {

constexpr uint32_t kCopyCellBytes = 4;

}  // namespace

AsyncCopyChecker::BlockCopies& AsyncCopyChecker::copies_of(const Context& context) {
  BlockCopies& copies = blocks_[context.block->seat];
  copies.threads.resize(context.block->warps.size() * kWarpSize);
  copies.cells.resize(context.block->shared.size() / kCopyCellBytes);
  return copies;
}

void AsyncCopyChecker::on_step(const Context& context, CopyStep step, int lane, uint32_t pending) {
  BlockCopies& copies = copies_of(context);
  Thread& thread = copies.threads[context.warp->thread(lane)];
  if (step == CopyStep::commit) {
    ++thread.commits;
  } else if (step == CopyStep::pass_barrier) {
    copies.passes[pending] = thread.passes[pending] = order_.now();
  } else {
    const bool by_barrier = step == CopyStep::hand_to_barrier;
    std::erase_if(thread.pending, [&](const std::shared_ptr<Batch>& batch) {
      if (!by_barrier && thread.commits - batch->commits_before <= pending) return false;
      batch->ended_at = order_.now();
      if (by_barrier) batch->barrier = pending;
      return true;
    });
  }
}

[[gnu::noinline]] void AsyncCopyChecker::check(const Context& context, const Access& access) {
  BlockCopies& copies = copies_of(context);
  const SiteId site = access.instruction->site;
  const size_t start = access.region.bytes - context.block->shared.data();
  for (const int lane : EachLane{access.lanes}) {
    const uint32_t number = context.warp->thread(lane);
    Thread& thread = copies.threads[number];
    Cell left;
    if (context.site(site).is_async) {
      if (thread.pending.empty() || thread.pending.back()->commits_before != thread.commits)
        thread.pending.push_back(std::make_shared<Batch>(Batch{number, thread.commits}));
      left = {thread.pending.back(), site};
    }
    const size_t first = start + access.offsets[lane];
    for (size_t i = first / kCopyCellBytes; i * kCopyCellBytes < first + access.size; ++i) {
      Cell& cell = copies.cells[i];
      // Whether one copy may follow another is the race checker's to say.
      if (cell.batch && !left.batch && !is_over_for(copies, cell, number))
        report(context, access, lane, cell);
      if (access.action != Action::load) cell = left;
    }
  }
}

bool AsyncCopyChecker::is_over_for(const BlockCopies& copies, const Cell& cell,
                                   uint32_t thread) const {
  const Batch& batch = *cell.batch;
  if (batch.ended_at == 0) return false;
  if (!batch.barrier)
    return order_.is_ordered(Stamp::of(batch.ended_at, cell.site, batch.thread), thread);
  const auto passed_since = [&](const Passes& passes) {
    const auto pass = passes.find(*batch.barrier);
    return pass != passes.end() && pass->second > batch.ended_at;
  };
  if (passed_since(copies.threads[thread].passes)) return true;
  // One thread may wait for the barrier on behalf of others. When in doubt, it has.
  return passed_since(copies.passes) && batch.thread != thread;
}

void AsyncCopyChecker::report(const Context& context, const Access& access, int lane,
                              const Cell& cell) {
  const SiteId site = access.instruction->site;
  reporter_.report(Kind::shared_race, Severity::error, site, cell.site, [&] {
    const Launch& launch = context.launch;
    const uint32_t thread = context.warp->thread(lane);
    const BufferDescription buffer = describe(launch, access.region);
    const Place copy = place_of(context, cell.site);
    const bool was_awaited = cell.batch->ended_at != 0 && !cell.batch->barrier;
    Finding finding = finding_at(
        context, site, thread,
        fmt::format("{} {} element {} of {}, which the asynchronous copy on line {} may not have "
                    "filled yet",
                    name_thread(launch, thread), verb_for(access.action),
                    access.offsets[lane] / access.size, mention(buffer), copy.line),
        was_awaited ? "A thread's wait covers only its own copies. Call __syncthreads() after the "
                      "wait, before reading what other threads copied."
                    : "Commit the copy and wait for it before using the data. A wait that leaves "
                      "N batches pending does not cover the newest N, and __syncthreads() alone "
                      "covers none.");
    finding.related.push_back(
        {copy, name_thread(launch, cell.batch->thread) + " starts the copy here"});
    finding.buffer = buffer;
    return finding;
  });
}

}  // namespace warpgrade::vgpu
