#pragma once

// The class that --out already holds.

#include "cli/file_reports.h"

namespace warpgrade::cli {

enum class Audience {
  student,     ///< one submission in full; status 1 if points were lost
  instructor,  ///< a line for each submission; status 0 if all are graded
};

/// Throws UsageError now if writing to --out would lose a class's results, or another results.json.
void check_out_folder(const FileReportArguments& arguments, Audience audience);

/// Nothing if the folder holds one submission's result or none, or ours has been damaged.
std::optional<model::Result> stored_class(const store::OutputFolder& folder, Audience audience);

/// What the folder is to hold: the result, and the students that it holds besides. Throws
/// UsageError if the two do not go together.
model::Result with_stored_class(const model::Result& result,
                                const std::optional<model::Result>& stored,
                                const store::OutputFolder& folder, FileRemarks& remarks);

/// The part of `whole` that is about the students of `graded`.
model::Result part_of(model::Result whole, const model::Result& graded);

}  // namespace warpgrade::cli
