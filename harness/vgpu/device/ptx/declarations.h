#pragma once

#include "vgpu/device/ptx/lexer.h"

namespace warpgrade::vgpu::ptx {

/// The most bytes that one variable may have.
inline constexpr uint64_t kMaxVariableBytes = uint64_t{1} << 31;

bool at_state_space(const Lexer& lexer);

/// Reads the state space and the attributes that come before a variable's name.
Variable parse_attributes(Lexer& lexer);

/// Reads one name, with any dimensions and first value.
Variable parse_declarator(Lexer& lexer, Variable attributes);

/// Reads "+4", "+-4" or "-4" if it is there.
int64_t parse_offset(Lexer& lexer);

}  // namespace warpgrade::vgpu::ptx
