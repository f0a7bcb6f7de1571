#pragma once

#include <string>
#include <vector>

#include "base/files.h"
#include "model/result.h"
#include "store/output.h"

namespace warpgrade::report {

/// Adds results.json, and every format that has a place in the folder.
void add_reports(const model::Result& result, store::OutputFolder& folder);

/// Writes them. Throws GraderFailure.
void write_report_folder(const model::Result& result, const fs::path& folder);

/// For each submission, a file name without an extension that is safe and unique on any system.
std::vector<std::string> file_stems(const model::Result& result);

/// Files of an earlier grading that the folder still holds, and that this result does not replace.
std::vector<std::string> stale_feedback(const model::Result& result, const fs::path& folder);

}  // namespace warpgrade::report
