#pragma once

// Each family of instructions has a file, which adds its opcodes to the table.

#include <string_view>
#include <unordered_map>

#include "vgpu/device/isa/decoding.h"

namespace warpgrade::vgpu {

using OpcodeTable = std::unordered_map<std::string_view, void (*)(Decoding&)>;

void add_integer_opcodes(OpcodeTable&);
void add_bit_opcodes(OpcodeTable&);
void add_comparison_opcodes(OpcodeTable&);
void add_conversion_opcodes(OpcodeTable&);
void add_move_opcodes(OpcodeTable&);
void add_access_opcodes(OpcodeTable&);
void add_atomic_opcodes(OpcodeTable&);
void add_warp_opcodes(OpcodeTable&);
void add_control_opcodes(OpcodeTable&);
void add_async_copy_opcodes(OpcodeTable&);
void add_tensor_opcodes(OpcodeTable&);
void add_library_opcodes(OpcodeTable&);
void add_undefined_opcodes(OpcodeTable&);

/// These two share opcodes such as `add` with the integers, so each has a table of its own.
void add_floating_opcodes(OpcodeTable&);
void add_half_opcodes(OpcodeTable&);

// Pieces that one family lends to others.

/// Extends the 8 or 16 bits of `type` to 32.
void emit_extension(Decoding&, Slot result, Slot source, Type type);
void emit_wide_sum(Decoding&, Slot result, Slot source, uint64_t addend);
Slot emit_special_register(Decoding&, const std::string& name);
/// Announces the lanes whose divisor is zero. Divide by the register that it returns.
Slot emit_divisor_check(Decoding&, Slot divisor, Type type);
void emit_fence(Decoding&, bool block_only);

/// `arguments` and `results` name registers. False if the library has no such function.
bool emit_maths_call(Decoding&, const std::string& name, std::span<const ptx::Operand> results,
                     std::span<const ptx::Operand> arguments);
bool emit_service_call(Decoding&, const std::string& name, std::span<const ptx::Operand> results,
                       std::span<const ptx::Operand> arguments);

}  // namespace warpgrade::vgpu
