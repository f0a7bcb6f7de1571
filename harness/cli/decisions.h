#pragma once

// What stands between the machine's result and the reports: the gradebook's facts, people's
// adjustments, the deadline, and the comparison with the grading before.

#include "cli/file_reports.h"

namespace warpgrade::cli {

/// Throws UsageError now if the adjustments.csv of --out cannot be read.
void check_adjustments_file(const FileReportArguments& arguments);

/// Decides a stored result by the adjustments.csv beside it. One that was written elsewhere keeps
/// the adjustments that it came with. Returns warnings.
std::vector<std::string> decide_stored(model::Result& result, const fs::path& file);

/// Decides a result by --gradebook and the adjustments.csv of --out. `earlier` is the class that
/// --out held. Throws UsageError.
void decide_for_delivery(model::Result& result, const std::optional<model::Result>& earlier,
                         const FileReportArguments& arguments, FileRemarks& remarks);

/// Records and tells what moved since `earlier`, which is then kept in history/. False if
/// every grade is known to be as it was.
bool note_regrade(model::Result& result, const model::Result& earlier, store::OutputFolder& folder,
                  FileRemarks& remarks);

/// Drops what the result says about students who have been taken out of it.
void forget_absent_students(model::Result& result);

}  // namespace warpgrade::cli
