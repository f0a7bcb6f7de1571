#include "vgpu/device/check/unset_bits.h"

namespace warpgrade::vgpu {
namespace {

/// The extremes of unsigned and signed bytes.
constexpr std::array<uint64_t, 4> kFillings{0, UINT64_MAX, 0x7f7f'7f7f'7f7f'7f7f,
                                            0x8080'8080'8080'8080};

LaneBits read_row(Row* rows, Slot slot, Width width) {
  LaneBits values;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    values[lane] = width == Width::wide   ? wides(rows, slot)[lane]
                   : width == Width::word ? words(rows, slot)[lane]
                                          : (predicate(rows, slot) >> lane) & 1;
  }
  return values;
}

void write_row(Row* rows, Slot slot, Width width, const LaneBits& values) {
  for (int lane = 0; lane < kWarpSize; ++lane) {
    if (width == Width::wide) wides(rows, slot)[lane] = values[lane];
    if (width == Width::word) words(rows, slot)[lane] = values[lane];
    if (width == Width::predicate)
      blend(predicate(rows, slot), values[lane] != 0 ? kAllLanes : 0, lane_bit(lane));
  }
}

/// Runs the instruction on rows of its own, with `filling(source, lane)` in the unset bits.
template <class Filling>
LaneBits result_with(Context context, const Instruction& instruction, const SourceBits& unset,
                     Filling filling) {
  const std::vector<Width>& widths = context.frame->function->widths;
  std::array<Row, 2 * (std::tuple_size_v<SourceBits> + 1)> rows{};
  Instruction trial = instruction;
  trial.results[0] = 0;
  for (int source = 0; source < instruction.source_count; ++source) {
    LaneBits values = values_in(context, instruction.sources[source]);
    for (int lane = 0; lane < kWarpSize; ++lane)
      values[lane] ^= (values[lane] ^ filling(source, lane)) & unset[source][lane];
    trial.sources[source] = 2 * (source + 1);
    write_row(rows.data(), trial.sources[source], widths[instruction.sources[source]], values);
  }
  trial.run(trial, rows.data(), kAllLanes, context);
  return read_row(rows.data(), 0, widths[instruction.results[0]]);
}

}  // namespace

LaneBits values_in(const Context& context, Slot slot) {
  return read_row(context.frame->rows.data(), slot, context.frame->function->widths[slot]);
}

LaneBits unset_bits_of_result(const Context& context, const Instruction& instruction,
                              const SourceBits& unset) {
  // A test for equality holds only with the other side's bits.
  const std::array others{values_in(context, instruction.sources[instruction.source_count > 1]),
                          values_in(context, instruction.sources[0])};
  const LaneBits first = result_with(
      context, instruction, unset, [&](int source, int lane) { return others[source != 0][lane]; });
  LaneBits changed{};
  for (const uint64_t filling : kFillings) {
    const LaneBits result =
        result_with(context, instruction, unset, [&](int, int) { return filling; });
    for (int lane = 0; lane < kWarpSize; ++lane) changed[lane] |= result[lane] ^ first[lane];
  }
  return changed;
}

}  // namespace warpgrade::vgpu
