// Moving, packing and unpacking values, and moving addresses between spaces.

#include "vgpu/device/isa/access.h"
#include "vgpu/device/isa/families.h"

namespace warpgrade::vgpu {
namespace {

int bits_per_part(Decoding& d, Type type, size_t parts) {
  d.require(type.bytes >= 2 && (parts == 2 || parts == 4));
  return type.bit_count() / static_cast<int>(parts);
}

void emit_pack(Decoding& d, Type type) {
  const std::span<const ptx::Operand> parts = d.elements(1);
  const int bits = bits_per_part(d, type, parts.size());
  const auto part = [&](size_t index) { return d.source(parts[index], kWordType); };
  const Slot result = d.result(0, kWideType);
  if (parts.size() == 2) {
    d.emit_scalar([](int n, uint32_t a, uint32_t b) { return low_bits(a, n) | uint64_t{b} << n; },
                  bits, result, {part(0), part(1)})
        .dependence = Dependence::packed;
    return;
  }
  d.emit_scalar(
       [](int n, uint32_t a, uint32_t b, uint32_t c, uint32_t e) {
         return low_bits(a, n) | low_bits(b, n) << n | low_bits(c, n) << 2 * n |
                uint64_t{e} << 3 * n;
       },
       bits, result, {part(0), part(1), part(2), part(3)})
      .dependence = Dependence::packed;
}

void emit_unpack(Decoding& d, Type type) {
  const std::span<const ptx::Operand> parts = d.elements(0);
  const int bits = bits_per_part(d, type, parts.size());
  const Slot whole = d.source(1, kWideType);
  for (size_t index = 0; index < parts.size(); ++index) {
    d.emit_vector([](uint64_t a, uint64_t shift) { return static_cast<uint32_t>(a >> shift); },
                  d.result(parts[index], kWordType),
                  {whole, d.draft().constant(Width::wide, index * bits)});
  }
}

void decode_mov(Decoding& d) {
  const Type type = d.take_type();
  if (d.elements(1).size() != 1) return emit_pack(d, type);
  if (d.elements(0).size() != 1) return emit_unpack(d, type);
  d.emit_move(d.result(d.elements(0)[0], type), d.source(d.elements(1)[0], type));
}

void decode_cvta(Decoding& d) {
  const bool to_space = d.take("to");
  const uint64_t window = window_of(take_space(d));
  const Type type = d.take_type();
  emit_wide_sum(d, d.result(0, kWideType), d.source(1, kWideType), to_space ? 0 - window : window);
  d.require(type.is_whole());
}

void decode_isspacep(Decoding& d) {
  const Handler run = [](const Instruction& test, Row* rows, Mask lanes, Context& context) {
    for (const int lane : EachLane{lanes}) {
      const uint64_t address = wides(rows, test.sources[0])[lane];
      const Buffer* buffer = context.launch.memory.nearest(address);
      const bool is_constant = buffer != nullptr && buffer->kind == BufferKind::constant;
      const bool holds = space_of(address) == test.space && is_constant == (test.options != 0);
      blend(predicate(rows, test.results[0]), holds ? kAllLanes : 0, lane_bit(lane));
    }
  };
  const bool constant = d.take("const");
  Instruction& test = d.emit(run, {d.result(0, kPredicateType)}, {d.source(1, kWideType)});
  test.space = constant ? Space::global : take_space(d);
  test.options = constant ? 1 : 0;
}

}  // namespace

void add_move_opcodes(OpcodeTable& table) {
  table.insert({{"mov", decode_mov}, {"cvta", decode_cvta}, {"isspacep", decode_isspacep}});
}

}  // namespace warpgrade::vgpu
