#include "vgpu/device/isa/decode.h"

#include "base/error.h"
#include "vgpu/device/core/machine.h"
#include "vgpu/device/isa/families.h"

namespace warpgrade::vgpu {
namespace {

struct OpcodeTables {
  OpcodeTable general;
  OpcodeTable floating;
  OpcodeTable half;

  OpcodeTables() {
    for (const auto add :
         {add_integer_opcodes, add_bit_opcodes, add_comparison_opcodes, add_conversion_opcodes,
          add_move_opcodes, add_access_opcodes, add_atomic_opcodes, add_warp_opcodes,
          add_control_opcodes, add_undefined_opcodes, add_async_copy_opcodes, add_tensor_opcodes,
          add_library_opcodes}) {
      add(general);
    }
    add_floating_opcodes(floating);
    add_half_opcodes(half);
  }

  const OpcodeTable& table_for(const Decoding& d) const {
    if (d.has_type(Type::Family::floating) && floating.contains(d.opcode())) return floating;
    const bool is_narrow = d.has_type(Type::Family::half) || d.has_type(Type::Family::bfloat);
    return is_narrow && half.contains(d.opcode()) ? half : general;
  }
};

void decode_or_throw(Decoding& d) {
  // Never destroyed: a program may still launch kernels while it exits.
  static const OpcodeTables& tables = *new OpcodeTables();
  const OpcodeTable& table = tables.table_for(d);
  const auto entry = table.find(d.opcode());
  d.require(entry != table.end());
  entry->second(d);
  d.finish();
}

void run_unsupported(const Instruction& instruction, Row*, Mask lanes, Context& context) {
  throw Stop{LaunchStatus::unsupported, instruction.site, first_lane(lanes),
             context.site(instruction.site).unsupported};
}

}  // namespace

void decode_instruction(const ptx::Statement& statement, const Site& site, Draft& draft,
                        Names& names, Code& code) {
  const uint32_t block = draft.current_block;
  const size_t length = draft.blocks[block].size();
  Decoding d(statement, site, draft, names, code);
  try {
    decode_or_throw(d);
  } catch (const Unsupported& refusal) {
    draft.current_block = block;
    draft.blocks[block].resize(length);
    d.site().unsupported = refusal.what();
    d.emit(run_unsupported, {}, {}).site = d.add_site();
  }
}

}  // namespace warpgrade::vgpu
