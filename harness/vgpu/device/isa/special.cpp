// Special registers, such as %tid.x.

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "vgpu/device/core/machine.h"
#include "vgpu/device/isa/families.h"

namespace warpgrade::vgpu {
namespace {

using UniformReader = uint32_t (*)(const Context&, int axis);
using LaneReader = uint32_t (*)(int lane);

[[gnu::always_inline]] inline void run_thread_index(const Instruction& read, Row* rows, Mask lanes,
                                                    Context& context) {
  keep_lanes(words(rows, read.results[0]), context.warp->thread_index[read.target].lanes.data(),
             lanes);
}

[[gnu::always_inline]] inline void run_uniform_register(const Instruction& read, Row* rows,
                                                        Mask lanes, Context& context) {
  fill_lanes(words(rows, read.results[0]),
             options_of<UniformReader>(read)(context, static_cast<int>(read.target)), lanes);
}

void run_lane_register(const Instruction& read, Row* rows, Mask lanes, Context&) {
  for (const int lane : EachLane{lanes}) {
    words(rows, read.results[0])[lane] = options_of<LaneReader>(read)(lane);
  }
}

/// Time follows the instruction count, so that it is the same on every machine. It speeds up as it
/// is read, so that a loop which waits for the clock does not use up the budget.
void run_clock(const Instruction& read, Row* rows, Mask lanes, Context& context) {
  Launch& launch = context.launch;
  launch.is_self_contained = false;
  launch.clock_skew += std::min<uint64_t>(++launch.clock_reads, 100'000);
  for (const int lane : EachLane{lanes}) {
    wides(rows, read.results[0])[lane] = launch.result.instructions + launch.clock_skew;
  }
}

UniformReader uniform_reader(std::string_view name) {
  using C = const Context&;
  static constexpr auto kReaders = std::to_array<std::pair<std::string_view, UniformReader>>({
      {"%ntid", [](C c, int axis) { return c.launch.request.block[axis]; }},
      {"%ctaid", [](C c, int axis) { return c.block->index[axis]; }},
      {"%nctaid", [](C c, int axis) { return c.launch.request.grid[axis]; }},
      {"%warpid", [](C c, int) { return c.warp->index; }},
      {"%nwarpid", [](C, int) { return 64U; }},
      {"%smid", [](C c, int) -> uint32_t { return c.block->number % kMultiprocessors; }},
      {"%nsmid", [](C, int) { return kMultiprocessors; }},
      {"%dynamic_smem_size", [](C c, int) { return c.launch.request.dynamic_shared_bytes; }},
      {"%total_smem_size", [](C c, int) { return c.launch.shared_bytes; }},
      {"WARP_SZ", [](C, int) -> uint32_t { return kWarpSize; }},
  });
  for (const auto& [spelling, reader] : kReaders) {
    if (spelling == name) return reader;
  }
  return nullptr;
}

LaneReader lane_reader(std::string_view name) {
  static constexpr auto kReaders = std::to_array<std::pair<std::string_view, LaneReader>>({
      {"%laneid", [](int lane) { return static_cast<uint32_t>(lane); }},
      {"%lanemask_eq", [](int lane) { return lane_bit(lane); }},
      {"%lanemask_lt", [](int lane) { return lane_bit(lane) - 1; }},
      {"%lanemask_le", [](int lane) { return 2 * lane_bit(lane) - 1; }},
      {"%lanemask_ge", [](int lane) { return ~(lane_bit(lane) - 1); }},
      {"%lanemask_gt", [](int lane) { return ~(2 * lane_bit(lane) - 1); }},
  });
  for (const auto& [spelling, reader] : kReaders) {
    if (spelling == name) return reader;
  }
  return nullptr;
}

}  // namespace

Slot emit_special_register(Decoding& d, const std::string& name) {
  const bool has_axis = name.ends_with(".x") || name.ends_with(".y") || name.ends_with(".z");
  const std::string base = name.substr(0, name.size() - (has_axis ? 2 : 0));
  const bool is_clock = base == "%clock" || base == "%clock64" || base == "%globaltimer";
  const Slot result = d.temporary(is_clock ? kWideType : kWordType);
  Instruction& read =
      d.emit(is_clock ? run_clock : best_version<&run_thread_index>(), {result}, {});
  const bool is_of_launch = base == "%ntid" || base == "%nctaid" || base == "WARP_SZ";
  read.form = is_clock ? Form::other : is_of_launch ? Form::pure : Form::of_thread;
  read.target = has_axis ? name.back() - 'x' : 0;
  if (const UniformReader uniform = uniform_reader(base)) {
    read.run = best_version<&run_uniform_register>();
    read.options = pack_options(uniform);
  } else if (const LaneReader by_lane = lane_reader(base)) {
    read.run = run_lane_register;
    read.options = pack_options(by_lane);
  } else if (!is_clock && base != "%tid") {
    throw Unsupported(fmt::format(
        fmt::runtime(name.starts_with('%') ? "the PTX register '{}'" : "the undefined symbol '{}'"),
        name));
  }
  return result;
}

}  // namespace warpgrade::vgpu
