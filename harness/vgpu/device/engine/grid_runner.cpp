#include "vgpu/device/engine/grid_runner.h"

#include <algorithm>
#include <deque>
#include <string_view>
#include <utility>

#include "vgpu/device/engine/block_order.h"
#include "vgpu/device/engine/collectives.h"
#include "vgpu/device/engine/unfinished.h"
#include "vgpu/device/engine/warp_runner.h"

namespace warpgrade::vgpu {
namespace {

/// A block's turn ends after this many instructions, or this many rounds in which a warp spun.
constexpr uint64_t kBlockTurn = 1 << 22;
constexpr int kSpinningRounds = 256;

/// After this many rounds in which every block polled, the host may be what they wait for.
constexpr uint64_t kPollingRounds = 256;

/// How many blocks may run side by side when none is known to wait for another.
constexpr size_t kBusyBlocks = 16;

/// A launch's size is judged after this many instructions. A survey then spends about twice as many
/// on a spread of blocks, and up to `kLongProbe` each on the first and the last.
constexpr uint64_t kTrial = 1 << 24;
constexpr uint64_t kLongProbe = 1 << 26;

/// Instructions between reports of progress.
constexpr uint64_t kProgressStep = 1 << 24;

size_t resident_blocks(const Launch& launch) {
  const uint64_t threads = align_up(volume(launch.request.block), kWarpSize);
  return kMultiprocessors * std::min<uint64_t>(32, 2048 / threads);
}

/// Proves that waiting threads wait for ever: the machine is deterministic, so if its state recurs
/// while memory stays the same, it is in a cycle.
class StandstillWatch {
 public:
  void note_progress() { idle_turns_ = 0; }

  bool is_stuck_after_turn(const std::deque<Block*>& running) {
    if (++idle_turns_ % running.size() != 0) return false;
    // A digest is costly, so after each of a thinning series of rounds only a few are compared.
    const uint64_t rounds = idle_turns_ / running.size();
    const uint64_t since_sample = rounds - std::bit_floor(rounds);
    if (rounds < 16 || since_sample > 8) return false;
    const uint64_t now = digest(running);
    if (since_sample == 0) sample_ = now;
    return since_sample != 0 && now == sample_;
  }

 private:
  static uint64_t digest(const std::deque<Block*>& running) {
    uint64_t sum = 0;
    const auto add = [&](const void* bytes, size_t size) {
      sum = sum * 31 + std::hash<std::string_view>()({static_cast<const char*>(bytes), size});
    };
    for (const Block* block : running) {
      add(block->stacks.data(), block->stacks.size());
      for (const Warp& warp : block->warps) {
        for (const Path& path : warp.paths) {
          add(static_cast<const void*>(&path.at), sizeof(void*));
          add(&path.lanes, sizeof path.lanes);
          for (const Frame* frame = path.frame; frame != nullptr; frame = frame->caller) {
            add(frame->rows.data(), frame->rows.size() * sizeof(Row));
          }
        }
      }
    }
    return sum;
  }

  uint64_t idle_turns_ = 0;
  uint64_t sample_ = 0;
};

class GridRunner {
 public:
  GridRunner(Context& context, FramePool& frames, const Budget& budget)
      : context_(context),
        launch_(context.launch),
        budget_(budget),
        warps_(context, frames, budget.instructions),
        order_(launch_.request.grid) {}

  GridEnd run() {
    try {
      run_blocks();
      return {LaunchStatus::completed};
    } catch (const Stop& stop) {
      if (stop.status == LaunchStatus::out_of_budget) {
        if (std::optional<Finding> finding = endless_loop())
          return {stop.status, std::move(finding)};
        if (!budget_.is_limit) {
          return {LaunchStatus::unsupported,
                  too_large_finding(launch_, budget_, {stop.site, finished_, estimate_})};
        }
      }
      context_.observer.on_stop(context_, stop);
      return {stop.status};
    }
  }

  bool run_alone(uint64_t number, uint64_t allowance) {
    const uint64_t before = spent();
    Block& block = start_block(number);
    const Pause pause = run_block(block);
    put_away(block, pause);
    return pause == Pause::finished && spent() - before <= allowance;
  }

 private:
  uint64_t spent() const { return launch_.result.instructions; }

  void run_blocks() {
    size_t room = 1;
    while (order_.has_more() || !running_.empty()) {
      if (looks_too_large()) survey();
      if (is_worth_sharing() && std::exchange(budget_.run_rest, {})(budget_, order_.started()))
        return;
      if (spent() >= next_report_) report_progress();
      const bool starts = order_.has_more() && running_.size() < room;
      if (!starts && running_.empty()) return;
      Block& block = starts ? start_block(order_.take_next()) : resume_block();
      const uint64_t writes = launch_.writes;
      const Pause pause = run_block(block);
      put_away(block, pause);
      if (pause != Pause::finished)
        room = pause == Pause::spinning ? resident_blocks(launch_) : std::max(room, kBusyBlocks);
      polling_turns_ = starts || pause != Pause::spinning ? 0 : polling_turns_ + 1;
      if (polling_turns_ == 0 || writes != launch_.writes) {
        watch_.note_progress();
      } else if (watch_.is_stuck_after_turn(running_)) {
        if (!wait_for_host()) stop_deadlocked(block);
        watch_.note_progress();
      }
      // A poll that counts its rounds never stands still.
      if (polling_turns_ > kPollingRounds * running_.size()) wait_for_host();
    }
  }

  void put_away(Block& block, Pause pause) {
    if (pause != Pause::finished) return running_.push_back(&block);
    context_.observer.on_block_end(context_);
    idle_.push_back(&block);
    ++finished_;
  }

  /// If the blocks to come are like those so far, which may not even have finished.
  double projected() const {
    return static_cast<double>(spent()) / static_cast<double>(order_.started()) *
           static_cast<double>(order_.total());
  }

  bool looks_too_large() const {
    return !budget_.is_limit && !is_surveyed_ && order_.has_more() &&
           spent() > std::min(kTrial, budget_.instructions / 16) &&
           projected() > static_cast<double>(budget_.instructions);
  }

  bool is_worth_sharing() const {
    constexpr uint64_t kSmallestShared = 1 << 19;
    return budget_.run_rest && spent() > kSmallestShared / 16 && running_.empty() &&
           !is_surveyed_ && order_.total() - order_.started() > 1 &&
           projected() > kSmallestShared &&
           projected() <= static_cast<double>(budget_.instructions);
  }

  /// Runs blocks from all over the grid. They show the faults that a full run would most likely
  /// show, and whether the first blocks were typical: often the rest have nothing to do.
  void survey() {
    is_surveyed_ = true;
    estimate_ = projected();
    // A block that polls may need one that has been passed over.
    bool can_go_on = running_.empty() || probe(resume_block(), kLongProbe);
    for (uint64_t allowance = kLongProbe; const uint64_t number : order_.rim()) {
      if (can_go_on && order_.take(number))
        can_go_on = probe(start_block(number), std::exchange(allowance, kBlockTurn));
    }
    const uint64_t before = spent();
    uint64_t sampled = 0;
    for (uint64_t index = 0; can_go_on && index < 4096 && spent() - before < 2 * kTrial; ++index) {
      if (!order_.take(order_.spread(index))) continue;
      can_go_on = probe(start_block(order_.spread(index)), kBlockTurn);
      ++sampled;
    }
    if (can_go_on) {
      const auto rest = static_cast<double>(order_.total() - order_.started());
      estimate_ =
          static_cast<double>(spent()) + rest * static_cast<double>(spent() - before) /
                                             static_cast<double>(std::max<uint64_t>(sampled, 1));
    }
    if (estimate_ > static_cast<double>(budget_.instructions))
      throw Stop{LaunchStatus::out_of_budget};
    estimate_ = 0;
  }

  /// Returns false if the block waits for another.
  bool probe(Block& block, uint64_t allowance) {
    const uint64_t until = spent() + allowance;
    Pause pause = Pause::busy;
    while (pause == Pause::busy && spent() < until) pause = run_block(block);
    put_away(block, pause);
    return pause != Pause::spinning;
  }

  std::optional<Finding> endless_loop() {
    for (Block& block : blocks_) {
      for (Warp& warp : block.warps) {
        if (!warp.followed.circles) continue;
        context_.block = &block;
        context_.warp = &warp;
        return endless_finding(context_);
      }
    }
    return std::nullopt;
  }

  void report_progress() {
    next_report_ = spent() + kProgressStep;
    if (budget_.on_progress) budget_.on_progress(finished_, order_.total());
  }

  bool wait_for_host() {
    polling_turns_ = 0;
    return launch_.request.wait_for_host && launch_.request.wait_for_host();
  }

  Block& start_block(uint64_t number) {
    if (idle_.empty()) idle_.push_back(&create_block());
    Block& block = *idle_.back();
    idle_.pop_back();
    block.number = number;
    block.index = unflatten(block.number, launch_.request.grid);
    std::ranges::fill(block.shared, std::byte{0});
    const uint64_t threads = volume(launch_.request.block);
    for (Warp& warp : block.warps) {
      const uint64_t lanes = threads - warp.thread(0);
      warp.live = lanes >= kWarpSize ? kAllLanes : lane_bit(static_cast<int>(lanes)) - 1;
      warp.laps = 0;
      warp.recent_polls = {};
      warp.spinning = false;
    }
    context_.block = &block;
    context_.observer.on_block_start(context_);
    return block;
  }

  Block& resume_block() {
    Block& block = *running_.front();
    running_.pop_front();
    if (std::exchange(context_.block, &block) != &block)
      context_.observer.on_block_resume(context_);
    return block;
  }

  Block& create_block() {
    Block& block = blocks_.emplace_back(Block{static_cast<uint32_t>(blocks_.size())});
    const Triple& shape = launch_.request.block;
    const size_t warp_stack = size_t{launch_.stack_bytes} * kWarpSize;
    block.warps.resize(align_up(volume(shape), kWarpSize) / kWarpSize);
    // Even an empty array needs an address.
    block.shared.resize(align_up(launch_.shared_bytes + 1, kPaddingBytes));
    block.stacks = Pages(warp_stack * block.warps.size());
    for (uint32_t index = 0; index < block.warps.size(); ++index) {
      Warp& warp = block.warps[index];
      warp.index = index;
      warp.stack = block.stacks.data() + warp_stack * index;
      for (int lane = 0; lane < kWarpSize; ++lane) {
        const Triple thread = unflatten(warp.thread(lane), shape);
        for (int axis = 0; axis < 3; ++axis) warp.thread_index[axis].lanes[lane] = thread[axis];
      }
    }
    return block;
  }

  Pause run_block(Block& block) {
    const uint64_t turn_ends_at = launch_.result.instructions + kBlockTurn;
    for (int spinning_rounds = 0; launch_.result.instructions < turn_ends_at;) {
      const uint64_t writes = launch_.writes;
      // Pause is ordered so that the highest speaks for the block.
      Pause pause = Pause::finished;
      for (Warp& warp : block.warps) pause = std::max(pause, warps_.run(warp));
      if (pause == Pause::finished) return pause;
      if (pause == Pause::at_barrier) release_barrier(context_);
      if (pause != Pause::spinning) continue;
      if (writes == launch_.writes || ++spinning_rounds == kSpinningRounds) return pause;
    }
    return Pause::busy;
  }

  [[noreturn]] void stop_deadlocked(Block& block) {
    for (Warp& warp : block.warps) {
      const auto path = std::ranges::find(warp.paths, Path::State::yielded, &Path::state);
      if (path == warp.paths.end()) continue;
      context_.warp = &warp;
      throw Stop{LaunchStatus::deadlock, warp.spin_site, first_lane(path->lanes)};
    }
    throw Stop{LaunchStatus::deadlock};
  }

  Context& context_;
  Launch& launch_;
  Budget budget_;
  WarpRunner warps_;
  BlockOrder order_;
  StandstillWatch watch_;
  std::deque<Block> blocks_;
  std::vector<Block*> idle_;
  std::deque<Block*> running_;
  uint64_t finished_ = 0;
  uint64_t next_report_ = kProgressStep;
  bool is_surveyed_ = false;
  double estimate_ = 0;
  uint64_t polling_turns_ = 0;
};

}  // namespace

bool run_lone_blocks(Context& context, FramePool& frames, const Budget& each_block,
                     const std::function<std::optional<uint64_t>()>& take) {
  try {
    GridRunner runner(context, frames, {UINT64_MAX});
    while (const std::optional<uint64_t> number = take()) {
      if (!runner.run_alone(*number, each_block.instructions)) return false;
    }
    return true;
  } catch (...) {
    // Whatever it was will happen again in order, on the launching thread.
    return false;
  }
}

GridEnd run_grid(Context& context, FramePool& frames, const Budget& budget) {
  GridEnd end = GridRunner(context, frames, budget).run();
  if (end.status != LaunchStatus::completed) frames.give_back_all();
  return end;
}

}  // namespace warpgrade::vgpu
