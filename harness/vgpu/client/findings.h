#pragma once

// Findings about host code, which only the student's process can see. Call these inside an Entry.

#include <cstdlib>
#include <vector>

#include "model/finding.h"

namespace warpgrade::vgpu::host {

void report(Finding finding);
/// At the student's line that is running.
void report_here(Finding finding);
const std::vector<Finding>& reported();

/// Sends all that was kept for the end of the process.
void send_summary();
/// Ends the process, for a reason that has been reported.
[[noreturn]] void stop(int status = EXIT_FAILURE);

}  // namespace warpgrade::vgpu::host
