#include "vgpu/device/engine/grid_runner.h"

#include <algorithm>
#include <deque>
#include <string_view>
#include <utility>

#include "vgpu/device/engine/collectives.h"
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
  GridRunner(Context& context, FramePool& frames, uint64_t budget)
      : context_(context), launch_(context.launch), warps_(context, frames, budget) {}

  void run() {
    const uint64_t total = volume(launch_.request.grid);
    size_t room = 1;
    while (started_ < total || !running_.empty()) {
      const bool starts = started_ < total && running_.size() < room;
      Block& block = starts ? start_block() : resume_block();
      const uint64_t writes = launch_.writes;
      const Pause pause = run_block(block);
      if (pause == Pause::finished) {
        context_.observer.on_block_end(context_);
        idle_.push_back(&block);
      } else {
        running_.push_back(&block);
        room = pause == Pause::spinning ? resident_blocks(launch_) : std::max(room, kBusyBlocks);
      }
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

 private:
  bool wait_for_host() {
    polling_turns_ = 0;
    return launch_.request.wait_for_host && launch_.request.wait_for_host();
  }

  Block& start_block() {
    if (idle_.empty()) idle_.push_back(&create_block());
    Block& block = *idle_.back();
    idle_.pop_back();
    block.number = started_++;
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
  WarpRunner warps_;
  StandstillWatch watch_;
  std::deque<Block> blocks_;
  std::vector<Block*> idle_;
  std::deque<Block*> running_;
  uint64_t started_ = 0;
  uint64_t polling_turns_ = 0;
};

}  // namespace

LaunchStatus run_grid(Context& context, FramePool& frames, uint64_t budget) {
  GridRunner runner(context, frames, budget);
  try {
    runner.run();
    return LaunchStatus::completed;
  } catch (const Stop& stop) {
    context.observer.on_stop(context, stop);
    frames.give_back_all();
    return stop.status;
  }
}

}  // namespace warpgrade::vgpu
