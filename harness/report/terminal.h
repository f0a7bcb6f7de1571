#pragma once

// The report that a person reads in a terminal or a plain text file. No text of a student's
// reaches it as an escape sequence.

#include <string>

#include "model/result.h"

namespace warpgrade::report {

struct TerminalStyle {
  bool colour = false;
  size_t width = 0;      ///< prose is wrapped to this many columns; 0 leaves it on one line
  bool profile = false;  ///< the counters beside the source
  bool output = false;   ///< all that the program printed, and not only what precedes a crash
};

/// Colour and a width only if the descriptor is a terminal. NO_COLOR is respected.
TerminalStyle terminal_style_for(int descriptor);

/// One submission in full. It shows whatever it is given, so withhold secrets first.
std::string terminal_report(const model::Result& result, const model::Submission& submission,
                            const TerminalStyle& style = {});

/// A line for each submission, then the commonest faults.
std::string terminal_class_report(const model::Result& result, const TerminalStyle& style = {});

}  // namespace warpgrade::report
