#pragma once

// Reads what clang, g++, nvcc and the linkers print.

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "compile/sources.h"
#include "model/finding.h"

namespace warpgrade::compile {

/// Each error once, at the student's own line. All are `compile-error`, except those that no line
/// of the submission can be blamed for, which are `unsupported`.
std::vector<Finding> errors_in(std::string_view log, const Sources& sources);

/// Turns errors that are not the student's into `unsupported` findings, and adds hints to the rest.
/// If any is unsupported, only those are returned, since the others may follow from them.
std::vector<Finding> assign_blame(std::vector<Finding> errors, const Sources& sources,
                                  Target target);

/// The line that shows a crash of the tool or a fault of the machine, if there is one.
std::optional<std::string> tool_fault_in(std::string_view log, const Sources& sources);

/// As the linker spells them: "f" for C, and "f(int)" for C++.
std::set<std::string> undefined_symbols_in(std::string_view log);

/// The parts of a message that are in quotes of any kind.
std::vector<std::string_view> quoted_in(std::string_view message);

}  // namespace warpgrade::compile
