#pragma once

#include <unordered_map>

#include "vgpu/device/check/byte_states.h"
#include "vgpu/device/check/per_buffer.h"
#include "vgpu/device/check/shuffle_use.h"
#include "vgpu/device/check/unset_bits.h"
#include "vgpu/device/check/unset_origins.h"

namespace warpgrade::vgpu {

/// Follows values that were never set, through registers and memory.
///
/// Reading one is no fault: threads past the edge of a tile do it, and discard the result. The
/// fault is when it reaches an address, a branch or the host. A frame is watched instruction
/// by instruction only while one of its registers holds such a value.
class UnsetTracker {
 public:
  explicit UnsetTracker(Reporter& reporter) : reporter_(reporter), origins_(reporter) {}

  void begin_launch();
  bool has_stored_origins() const { return !global_marks_.empty(); }
  void on_block_start(const Context& context);
  void on_frame_start(const Context& context, Mask lanes);
  void on_instruction(const Context& context, const Instruction& instruction, Mask lanes);
  void on_branch(const Context& context, const Instruction& branch, Mask lanes);
  void on_undefined(const Context& context, const Instruction& instruction, Mask lanes);
  void on_shuffle(const Context& context, const Instruction& shuffle, Mask lanes,
                  const ShuffleSources& sources);
  void on_access(const Context& context, const Access& access);
  /// Of the access's whole region. It may say no to save time.
  bool is_all_set(const Context& context, const Access& access);
  void on_printed(const Context& context, const PrintedValue& value);

  /// See Device::blame_unset.
  std::optional<Finding> blame(const Buffer& buffer, uint64_t offset, uint64_t size) const;

 private:
  struct FrameTaints {
    std::vector<Taint> rows;
    uint32_t tainted_rows = 0;
    std::unordered_map<Slot, LaneBits> unset_bits;  ///< for the partial lanes of each row
  };

  /// A mark for each byte.
  struct BlockMarks {
    std::vector<Mark> shared;
    std::vector<uint32_t> unset_bytes;  ///< in each shared array
    Pages stacks;
  };

  const Taint& taint_of(const Context& context, Slot slot) const {
    return frames_[context.frame->id].rows[slot];
  }
  void set_taint(const Context& context, Slot slot, Mask lanes, const Taint& taint);
  void set_taint(const Context& context, Slot slot, Mask lanes, const Taint& taint,
                 const LaneBits& unset);
  /// Zero for a lane that is not partial.
  LaneBits unset_bits_in(const Context& context, Slot slot) const;
  /// For a use that cannot be tried out: a partial lane is unset if its lowest byte is.
  Taint taint_as_number(const Context& context, Slot slot) const;
  void follow_bits(const Context& context, const Instruction& instruction, Mask lanes);
  Mark mark_for_absent(const Context& context, SiteId site, int lane);
  Taint taint_of_result(const Context& context, const Instruction& instruction, Mask lanes) const;
  void report(const Context& context, const Taint& taint, Mask lanes, Sink sink, SiteId site);

  bool is_plain_access(const Context& context, const Access& access);
  Mark* marks_of(const Context& context, const Region& region);
  /// Fills `unset` for the partial lanes.
  Taint read_marks(const Context& context, const Access& access, int element, LaneBits& unset);
  void write_partial_marks(const Context& context, const Access& access, int element);
  void mark_as_set(const Context& context, const Region& region, uint32_t offset);
  void write_marks(const Context& context, const Access& access, int element, const Taint& taint);
  void write_global_marks(const Context& context, const Access& access, int element,
                          const Taint& taint);
  Mask keep_global_marks(const Context& context, const Access& access, int element,
                         const Taint& taint);
  void on_load(const Context& context, const Access& access);
  void on_store(const Context& context, const Access& access);
  void on_atomic(const Context& context, const Access& access);

  Reporter& reporter_;
  UnsetOrigins origins_;
  std::vector<FrameTaints> frames_;  ///< by id
  std::vector<BlockMarks> blocks_;   ///< by seat
  PerBuffer<StateCount> unset_in_buffers_;
  /// A mark for each byte, of buffers that kernels have stored unset values in. It counts only
  /// while the byte's state is unset.
  std::unordered_map<const Buffer*, Pages> global_marks_;
  std::unordered_map<SiteId, ShuffleUse> shuffle_uses_;
  std::array<uint32_t, kWarpSize> last_offers_{};  ///< by lanes that read an absent one
};

}  // namespace warpgrade::vgpu
