#include "vgpu/device/check/checks.h"

#include "vgpu/device/check/faults.h"
#include "vgpu/device/check/local_variables.h"
#include "vgpu/device/check/matrix_access.h"

namespace warpgrade::vgpu {

void Checks::begin_launch(const Launch& launch) {
  races_.begin_launch();
  copies_.begin_launch();
  unset_.begin_launch();
  dynamic_shared_.begin_launch(launch);
  footprint_.begin_launch();
  profiler_.begin_launch(launch);
}

void Checks::on_block_start(const Context& context) {
  races_.on_block_start(context);
  unset_.on_block_start(context);
  barriers_.on_block_start(context);
  dynamic_shared_.on_block_start(context);
  limits_.on_block_start(context);
  copies_.on_block_start(context);
  profiler_.on_block_start(context);
}

void Checks::on_block_resume(const Context& context) {
  races_.order().on_block_resume(*context.block);
}

void Checks::on_block_end(const Context&) { races_.order().on_block_end(); }

void Checks::on_frame_start(const Context& context, Mask lanes) {
  unset_.on_frame_start(context, lanes);
  if (context.launch.kernel.recurses) limits_.on_call(context, lanes);
}

void Checks::on_instruction(const Context& context, const Instruction& instruction, Mask lanes) {
  unset_.on_instruction(context, instruction, lanes);
}

void Checks::on_branch(const Context& context, const Instruction& branch, Mask lanes, Mask taken) {
  if (context.frame->watched) unset_.on_branch(context, branch, lanes);
  profiler_.on_branch(context, branch, lanes, taken);
}

void Checks::on_undefined(const Context& context, const Instruction& instruction, Mask lanes) {
  if (context.site(instruction.site).undefined == Undefined::local_index)
    return report_local_index(reporter_, context, instruction, lanes);
  if (context.site(instruction.site).undefined == Undefined::matrix_access)
    return check_matrix_access(reporter_, context, instruction, lanes);
  unset_.on_undefined(context, instruction, lanes);
}

void Checks::on_shuffle(const Context& context, const Instruction& shuffle, Mask lanes,
                        const ShuffleSources& sources) {
  unset_.on_shuffle(context, shuffle, lanes, sources);
}

// One function for the usual path through every checker, whose rare paths are noinline.
[[gnu::flatten]] void Checks::on_access(const Context& context, const Access& access) {
  const Space space = access.region.space;
  if (space == Space::shared || space == Space::global) {
    races_.on_access(context, access);
    barriers_.on_access(context, access);
    profiler_.on_access(access);
  }
  if (space == Space::shared) copies_.on_shared_access(context, access);
  if (space == Space::global) footprint_.on_global_access(context, access);
  if (space == Space::shared) dynamic_shared_.on_shared_access(context, access);
  if (space == Space::local && access.region.array != 0)
    check_local_access(reporter_, context, access);
  unset_.on_access(context, access);
}

[[gnu::flatten]] bool Checks::on_read_group(const Context& context, const Access& first) {
  if (context.frame->watched || !unset_.is_all_set(context, first) || copies_.has_any() ||
      dynamic_shared_.follows(first.region) || !races_.on_read_group(context, first))
    return false;
  barriers_.on_access(context, first);
  profiler_.on_read_group(first);
  return true;
}

void Checks::on_bad_access(const Context& context, const BadAccess& access) {
  report_bad_access(reporter_, context, access);
}

void Checks::on_barrier(const Context& context) {
  barriers_.on_barrier(context);
  races_.on_barrier(context);
}

void Checks::on_warp_sync(const Context& context, const Instruction& collective, Mask lanes) {
  races_.order().on_meeting(*context.warp, lanes, collective.run == nullptr);
}

void Checks::on_lanes_outside_mask(const Context& context, const Instruction& instruction,
                                   Mask lanes) {
  barriers_.on_lanes_outside_mask(context, instruction, lanes);
}

void Checks::on_lanes_missing(const Context& context, const Path& path, Mask missing) {
  barriers_.on_lanes_missing(context, path, missing);
}

void Checks::on_partial_meeting(const Context& context, std::span<Path* const> paths) {
  barriers_.on_partial_meeting(context, paths);
}

void Checks::on_printed(const Context& context, const PrintedValue& value) {
  unset_.on_printed(context, value);
}

void Checks::on_fence(const Context& context, Mask lanes, FenceScope scope) {
  races_.order().on_fence(*context.warp, lanes, scope);
}

void Checks::on_copy_step(const Context& context, CopyStep step, int lane, uint32_t pending) {
  copies_.on_step(context, step, lane, pending);
}

void Checks::on_stop(const Context& context, const Stop& stop) {
  report_stop(reporter_, context, stop);
}

}  // namespace warpgrade::vgpu
