#pragma once

#include "report/terminal_page.h"

namespace warpgrade::report::terminal {

/// Each fault once, in the manner of a compiler.
void show_faults(Page& page, const model::Submission& submission);

/// The counters of each kernel, beside the lines that they belong to.
void show_profile(Page& page, const model::Submission& submission);

/// "histogram: Histogram with saturating bins", then `subject` and where it ran.
void show_heading(Page& page, const model::Result& result, const std::string& subject);

}  // namespace warpgrade::report::terminal
