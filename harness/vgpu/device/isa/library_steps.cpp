// The made-up instructions `wg.*`, which our headers use where plain device code would be too slow:
// the arithmetic of textures and surfaces, and cuRAND's jumps. None touches a texel; the headers do
// that with ordinary loads and stores.

#include <fmt/core.h>

#include <algorithm>

#include "vgpu/device/core/machine.h"
#include "vgpu/device/core/xorwow.h"
#include "vgpu/device/isa/families.h"
#include "vgpu/device/isa/sampling.h"

namespace warpgrade::vgpu {
namespace {

/// One lane's operands. Every source is read as a wide value.
struct LaneView {
  const Instruction& instruction;
  Row* rows;
  int lane;

  uint64_t wide(int index) const { return wides(rows, instruction.sources[index])[lane]; }
  uint32_t word(int index) const { return static_cast<uint32_t>(wide(index)); }
  void give(int index, uint64_t value) const {
    wides(rows, instruction.results[index])[lane] = value;
  }
};

Texture texture_named(uint64_t handle, const LaneView& view, const Context& context) {
  context.launch.is_self_contained = false;
  const Buffer* buffer = context.launch.memory.nearest(handle);
  const bool fits =
      buffer != nullptr && buffer->address == handle && buffer->size == sizeof(Texture);
  if (fits && buffer->freed()) {
    throw Stop{LaunchStatus::illegal_address, view.instruction.site, view.lane,
               "uses a texture or surface object that has been destroyed", Kind::use_after_free};
  }
  Texture texture{.mark = 0};
  if (fits) std::memcpy(&texture, buffer->bytes, sizeof texture);
  if (!is_sound(texture)) {
    throw Stop{LaunchStatus::illegal_address, view.instruction.site, view.lane,
               "uses a texture or surface object that was never created"};
  }
  return texture;
}

/// Calls `step(view, texture)` for each lane. The first source is the object.
template <class Step>
void for_each_texture(const Instruction& instruction, Row* rows, Mask lanes, const Context& context,
                      Step step) {
  std::optional<uint64_t> handle;
  Texture texture;
  for (const int lane : EachLane{lanes}) {
    const LaneView view{instruction, rows, lane};
    if (std::exchange(handle, view.wide(0)) != view.wide(0))
      texture = texture_named(*handle, view, context);
    step(view, texture);
  }
}

/// {address, weight, texel's bytes, taps in all} = object, x, y, z, layer * 8 + tap
void run_tap(const Instruction& instruction, Row* rows, Mask lanes, Context& context) {
  const auto shape = options_of<Fetch::Shape>(instruction);
  for_each_texture(instruction, rows, lanes, context, [&](LaneView view, const Texture& texture) {
    const Fetch fetch{
        shape, {view.word(1), view.word(2), view.word(3)}, static_cast<int32_t>(view.word(4)) >> 3};
    const Tap tap = find_tap(texture, fetch, view.word(4) % 8);
    view.give(0, tap.address);
    view.give(1, std::bit_cast<uint32_t>(tap.weight));
    view.give(2, tap.address == 0 ? 0 : texture.texel_bytes());
    view.give(3, tap_count(texture, shape));
  });
}

/// {x, y, z, w} = object, the texel's low and high halves, how many bytes were read
void run_unpack(const Instruction& instruction, Row* rows, Mask lanes, Context& context) {
  for_each_texture(instruction, rows, lanes, context, [](LaneView view, const Texture& texture) {
    const Channels channels = view.word(3) == 0
                                  ? border_channels(texture)
                                  : unpack_texel(texture, {view.wide(1), view.wide(2)});
    for (int i = 0; i < 4; ++i) view.give(i, channels[i]);
  });
}

/// address = object, x in bytes, y, z, size * 4 + cudaSurfaceBoundaryMode
void run_texel(const Instruction& instruction, Row* rows, Mask lanes, Context& context) {
  enum Mode : uint32_t { kZero, kClamp };
  for_each_texture(instruction, rows, lanes, context, [](LaneView view, const Texture& surface) {
    const int64_t row_bytes = int64_t{surface.size[0]} * surface.texel_bytes();
    const std::array<int64_t, 3> last{std::max<int64_t>(row_bytes - view.word(4) / 4, 0),
                                      surface.size[1] - 1, surface.size[2] - 1};
    std::array<int64_t, 3> at{};
    std::array<int64_t, 3> inside{};
    for (int axis = 0; axis < 3; ++axis) {
      at[axis] = static_cast<int32_t>(view.word(1 + axis));
      inside[axis] = std::clamp<int64_t>(at[axis], 0, last[axis]);
    }
    const uint32_t mode = view.word(4) % 4;
    if (at != inside && mode == kZero) return view.give(0, 0);
    if (at != inside && mode != kClamp) {
      throw Stop{LaunchStatus::illegal_address, view.instruction.site, view.lane,
                 fmt::format("uses byte {} of row {} and layer {} of a surface, which has {} bytes "
                             "in a row, {} rows and {} layers",
                             at[0], at[1], at[2], row_bytes, surface.size[1], surface.size[2]),
                 Kind::out_of_bounds};
    }
    view.give(
        0, surface.address + (inside[2] * surface.size[1] + inside[1]) * surface.pitch + inside[0]);
  });
}

/// {registers, two to a result} = registers likewise, count, stride's bits
void run_xorwow_jump(const Instruction& instruction, Row* rows, Mask lanes, Context&) {
  for (const int lane : EachLane{lanes}) {
    const LaneView view{instruction, rows, lane};
    XorwowRegisters v{};
    for (int i = 0; i < 5; ++i) v[i] = view.wide(i / 2) >> i % 2 * 32;
    skip_xorwow(v, view.wide(3), std::min(view.word(4), 67U));
    view.give(0, v[0] | uint64_t{v[1]} << 32);
    view.give(1, v[2] | uint64_t{v[3]} << 32);
    view.give(2, v[4]);
  }
}

struct LibraryStep {
  Handler run;
  size_t results;
  size_t sources;
};

void decode_library_step(Decoding& d) {
  constexpr auto kSteps = std::to_array<LibraryStep>(
      {{run_tap, 4, 5}, {run_unpack, 4, 4}, {run_texel, 1, 5}, {run_xorwow_jump, 3, 5}});
  const std::optional<int> which = d.take_one_of({"tap", "unpack", "texel", "xorwow"});
  d.require(which.has_value());
  const LibraryStep& step = kSteps[*which];
  d.require(d.elements(0).size() == step.results && d.operand_count() == 1 + step.sources);
  const int shape =
      d.take_one_of({"element", "line", "plane", "volume", "cube", "gather"}).value_or(0);
  Instruction instruction{.run = step.run,
                          .options = pack_options(static_cast<Fetch::Shape>(shape)),
                          .site = d.add_site()};
  for (size_t i = 1; i <= step.sources; ++i)
    instruction.sources[instruction.source_count++] = d.source(i, kWideType);
  for (const ptx::Operand& result : d.elements(0))
    instruction.results[instruction.result_count++] = d.result(result, kWideType);
  d.draft().append(instruction);
}

}  // namespace

void add_library_opcodes(OpcodeTable& table) { table.insert({"wg", decode_library_step}); }

}  // namespace warpgrade::vgpu
