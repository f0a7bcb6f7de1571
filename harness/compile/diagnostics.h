#pragma once

// Reads what clang, g++, nvcc and the linkers print.
//
// A verdict never rests on how a compiler words an error. It rests on where the error points, the
// names that it quotes, clang's category and flag, and the source at that place. clang's structured
// forms would add nothing to that: its serialized diagnostics hold no ids, and its SARIF writer,
// which has them, crashes clang 19 on a #line directive and on an error within a standard header.
// Only the linkers' two complaints, and the signs of a broken tool, are known by their words.

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "compile/sources.h"
#include "model/finding.h"

namespace warpgrade::compile {

/// Make clang print what `errors_in` and `warnings_in` read.
std::vector<std::string> clang_diagnostic_flags();

struct Diagnostic {
  enum class Stage {
    syntax,   ///< clang's preprocessor or parser
    meaning,  ///< all else that a compiler reports
    linking,
  };

  /// A `compile-error` at the student's own line, or `unsupported` if no line can be blamed.
  Finding finding;
  Stage stage = Stage::meaning;
  std::string name;  ///< the first thing that it quotes, or the symbol
  /// The header from outside that it arose in, if it did.
  std::string outside_file;
  /// It or its notes speak of execution or memory spaces, or point into our CUDA headers.
  bool concerns_cuda = false;
};

/// Each error once.
std::vector<Diagnostic> errors_in(std::string_view log, const Sources& sources);

/// Values that clang can tell are used and never set. Host code has no other check of these.
std::vector<Finding> warnings_in(std::string_view log, const Sources& sources);

/// Turns errors that are not the student's into `unsupported` findings, and adds hints to the rest.
/// If any is unsupported, only those are returned, since the others may follow from them.
std::vector<Finding> assign_blame(const std::vector<Diagnostic>& errors, const Sources& sources,
                                  Target target);

/// `known`, and whatever else of CUDA's the errors show the virtual GPU to lack.
source::Lacks lacks_behind(const std::vector<Diagnostic>& errors, const Sources& sources,
                           source::Lacks known);

/// The line that shows a crash of the tool or a fault of the machine, if there is one.
std::optional<std::string> tool_fault_in(std::string_view log, const Sources& sources);

/// As the linker spells them: "f" for C, and "f(int)" for C++.
std::set<std::string> undefined_symbols_in(std::string_view log);

}  // namespace warpgrade::compile
