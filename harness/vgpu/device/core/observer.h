#pragma once

// The events of a running kernel. Instruction code only announces them; checkers draw conclusions.

#include "vgpu/device/core/machine.h"

namespace warpgrade::vgpu {

/// Lanes of one instruction that touch one region, all within its bounds. Announced just before it
/// takes effect.
struct Access {
  /// Into the region's bytes. An idle lane's is also in bounds, so loops may cover all 32; outside
  /// local space it repeats the first busy one.
  alignas(64) LaneOffsets offsets;
  const Instruction* instruction;
  Region region;
  Mask lanes;
  uint32_t size;
  Action action;
  uint32_t lowest;  ///< every byte touched lies in [lowest, end)
  uint32_t end;
  /// Null if the offsets are irregular, or local. It is only a short cut: no conclusion may depend
  /// on whether an access has one.
  const LanePattern* pattern;
};

/// One lane's faulty access. A load gives zero and a store is dropped, unless it starts in bounds
/// and ends in the region's padding.
struct BadAccess {
  enum class Problem : uint8_t { outside, misaligned, freed, read_only };

  const Instruction* instruction;
  Problem problem;
  int lane;
  uint64_t address;
  uint32_t size;
  Region region;   ///< the nearest; `bytes` and `buffer` are null if there is none
  int64_t offset;  ///< from the region's start
};

/// An argument that a conversion of printf takes. It may lie outside the region.
struct PrintedValue {
  const Instruction* call;
  int lane;
  Region region;
  int64_t offset;
  uint32_t size;
};

enum class FenceScope : uint8_t { block, device };

/// How a thread waits for its asynchronous copies: in batches that it commits, or at an mbarrier.
enum class CopyStep : uint8_t { commit, wait, hand_to_barrier, pass_barrier };

/// For each lane, the lane that a shuffle read.
using ShuffleSources = std::array<uint8_t, kWarpSize>;

class Observer {
 public:
  virtual ~Observer() = default;

  virtual void on_block_start(const Context&) = 0;
  /// The block runs again, after others have.
  virtual void on_block_resume(const Context&) = 0;
  virtual void on_block_end(const Context&) = 0;
  virtual void on_frame_start(const Context&, Mask lanes) = 0;

  /// Only while Frame::watched, before the instruction runs.
  virtual void on_instruction(const Context&, const Instruction&, Mask lanes) = 0;
  virtual void on_branch(const Context&, const Instruction&, Mask lanes, Mask taken) = 0;
  /// Site::undefined says what these lanes do. The result, if any, has no defined value.
  virtual void on_undefined(const Context&, const Instruction&, Mask lanes) = 0;
  virtual void on_shuffle(const Context&, const Instruction&, Mask lanes,
                          const ShuffleSources&) = 0;

  virtual void on_access(const Context&, const Access&) = 0;
  /// Offers a group of shared reads (see read_group.h), all in bounds. If the observer takes them,
  /// that is their announcement; if not, each is announced as an access.
  virtual bool on_read_group(const Context&, const Access& first) = 0;
  virtual void on_bad_access(const Context&, const BadAccess&) = 0;

  /// Every live thread of the block waits at a barrier, and is about to go on.
  virtual void on_barrier(const Context&) = 0;
  /// `lanes` meet at a collective. Only __syncwarp, which has no handler, orders memory.
  virtual void on_warp_sync(const Context&, const Instruction&, Mask lanes) = 0;
  /// The lanes that meet are not a whole warp at one instruction.
  virtual void on_partial_meeting(const Context&, std::span<Path* const> paths) = 0;
  /// `lanes` are at a collective whose mask leaves them out.
  virtual void on_lanes_outside_mask(const Context&, const Instruction&, Mask lanes) = 0;
  /// The `missing` lanes can never reach the collective at which `path` waits.
  virtual void on_lanes_missing(const Context&, const Path& path, Mask missing) = 0;
  virtual void on_fence(const Context&, Mask lanes, FenceScope) = 0;
  /// A wait leaves the newest `pending` batches alone.
  virtual void on_copy_step(const Context&, CopyStep, int lane, uint32_t pending) = 0;
  virtual void on_printed(const Context&, const PrintedValue&) = 0;

  virtual void on_stop(const Context&, const Stop&) = 0;
};

}  // namespace warpgrade::vgpu
