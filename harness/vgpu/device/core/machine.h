#pragma once

// The state of a running kernel.

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "vgpu/device/core/code.h"
#include "vgpu/device/core/lane_pattern.h"
#include "vgpu/device/core/memory.h"
#include "vgpu/device/core/pages.h"

namespace warpgrade::vgpu {

class Observer;
struct LoopSteering;

/// As many as an H100 has.
inline constexpr uint32_t kMultiprocessors = 132;

using Triple = std::array<uint32_t, 3>;

/// The index of the `linear`th thread of a block, or block of a grid.
constexpr Triple unflatten(uint64_t linear, const Triple& shape) {
  return {static_cast<uint32_t>(linear % shape[0]),
          static_cast<uint32_t>(linear / shape[0] % shape[1]),
          static_cast<uint32_t>(linear / shape[0] / shape[1])};
}

constexpr uint64_t volume(const Triple& shape) { return uint64_t{shape[0]} * shape[1] * shape[2]; }

/// One call of a function by some lanes of a warp.
struct Frame {
  const Function* function = nullptr;
  uint32_t id = 0;  ///< small and unique among frames, so observers can index by it
  std::vector<Row> rows;
  Frame* caller = nullptr;
  const Instruction* return_to = nullptr;
  Mask inside = 0;  ///< lanes that have not yet left
  uint32_t depth = 0;
  uint32_t stack_offset = 0;
  uint64_t launch = 0;   ///< for which its prologue has run
  bool watched = false;  ///< an observer wants to hear of every instruction
};

/// Lanes of a warp that are at the same point of the program.
struct Path {
  enum class State : uint8_t { ready, yielded, at_barrier, at_collective };

  Frame* frame = nullptr;
  const Instruction* at = nullptr;
  Mask lanes = 0;
  State state = State::ready;
};

/// What LoopWatch knows of one lane of a warp.
struct FollowedLane {
  const Frame* frame = nullptr;  ///< null if none is followed
  const Instruction* header = nullptr;
  const Instruction* latch = nullptr;
  const LoopSteering* steering = nullptr;
  std::vector<uint64_t> values;
  uint64_t laps = 0;
  uint64_t patience = 0;
  int lane = 0;
  bool circles = false;  ///< it has come back to `values`

  void restart() {
    frame = nullptr;
    patience = 64;
    circles = false;
  }
};

struct Warp {
  uint32_t index = 0;  ///< in its block
  Mask live = 0;       ///< lanes that exist and have not exited
  std::vector<Path> paths;
  std::array<Row, 3> thread_index{};
  std::byte* stack = nullptr;  ///< each lane's in turn

  uint64_t instructions = 0;
  FollowedLane followed;
  uint32_t laps = 0;          ///< round loops, since a path last stepped aside
  bool wrote_shared = false;  ///< in this turn

  /// A digest of what recent polls of memory saw. Seeing the same again means that the warp spins.
  std::array<uint64_t, 4> recent_polls{};
  uint32_t repeated_polls = 0;
  bool spinning = false;
  SiteId spin_site = 0;

  uint32_t thread(int lane) const { return index * kWarpSize + lane; }
};

struct Block {
  uint32_t seat = 0;  ///< small and unique among running blocks, so observers can index by it
  uint64_t number = 0;
  Triple index{};
  std::vector<Warp> warps;
  std::vector<std::byte> shared;
  Pages stacks;
};

/// A stretch of memory that an access may stay within.
struct Region {
  Space space = Space::global;
  uint32_t size = 0;
  /// In shared memory, the index in Launch::shared_arrays; in local memory, the address's tag.
  uint32_t array = 0;
  std::byte* bytes = nullptr;
  Buffer* buffer = nullptr;  ///< in global memory
};

struct PlacedArray : SharedArray {
  uint32_t offset = 0;  ///< in Block::shared
};

struct Launch {
  const LaunchRequest& request;
  const Kernel& kernel;
  const Code& code;
  Memory& memory;
  LaunchResult& result;

  std::vector<std::byte> parameters;
  std::vector<PlacedArray> shared_arrays;
  std::vector<int> shared_index_of_id;  ///< -1 for arrays that this kernel lacks
  uint32_t shared_bytes = 0;
  uint32_t stack_bytes = 0;  ///< for each thread

  std::array<Buffer*, 64> recent_buffers{};  ///< by site, to save a search
  uint64_t writes = 0;                       ///< grows whenever memory may have changed
  uint64_t clock_reads = 0;
  uint64_t clock_skew = 0;
  uint64_t thread_instructions = 0;
  uint64_t busiest_warp_instructions = 0;
  /// An instruction clears this if it uses anything outside the launch but announced accesses.
  bool is_self_contained = true;
};

/// What the lanes that met at a barrier or collective instruction brought to it.
struct Exchange {
  std::array<uint64_t, kWarpSize> values{};
  Mask present = 0;
  uint32_t votes = 0;  ///< at a barrier: threads whose predicate held
  uint32_t voters = 0;
};

/// Where execution is now.
struct Context {
  Launch& launch;
  Observer& observer;
  PatternTable& patterns;
  Block* block = nullptr;
  Warp* warp = nullptr;
  Frame* frame = nullptr;
  Exchange exchange;

  const Site& site(SiteId id) const { return launch.code.sites[id]; }
};

/// Thrown to end a launch early.
struct Stop {
  LaunchStatus status;
  SiteId site = 0;
  int lane = 0;
  std::string detail;
  Kind kind = Kind::crash;  ///< of the finding that `detail` words
};

}  // namespace warpgrade::vgpu
