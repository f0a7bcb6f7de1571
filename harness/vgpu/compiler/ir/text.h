#pragma once

// Picking apart the lines of textual LLVM IR, as clang prints them.

#include <string_view>
#include <vector>

namespace warpgrade::vgpu::ir {

std::vector<std::string_view> lines_of(std::string_view text);

bool contains(std::string_view text, std::string_view part);

/// What follows the first `marker`; empty if there is none.
std::string_view after(std::string_view text, std::string_view marker);

/// What precedes the first `marker`; everything if there is none.
std::string_view before(std::string_view text, std::string_view marker);

std::string_view last_word(std::string_view text);

/// The number that `text` begins with, or 0.
size_t leading_number(std::string_view text);

/// Splits at the commas that are outside all brackets, up to a bracket that `text` did not open.
std::vector<std::string_view> split_operands(std::string_view text);

/// One instruction: "  %5 = load i32, ptr %4, align 4, !dbg !9".
struct Line {
  explicit Line(std::string_view whole);

  std::string_view text;
  std::string_view result;    ///< "%5", or empty
  std::string_view opcode;    ///< "load"
  std::string_view operands;  ///< all that follows the opcode

  /// ", !dbg !9", or empty.
  std::string_view location() const;
};

}  // namespace warpgrade::vgpu::ir
