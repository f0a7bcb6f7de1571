#pragma once

// --gradebook.

#include "cli/file_reports.h"
#include "gradebook/gradebook.h"

namespace warpgrade::cli {

/// The lab's name, aliases and title; only the word itself if no lab has it.
std::vector<std::string> names_of_lab(const std::string& word);

/// `lab` counts unless the command names one. Throws UsageError.
gradebook::Gradebook open_gradebook(const std::string& lab, const FileReportArguments& arguments);

/// Adds the filled-in copy.
void add_gradebook(const model::Result& result, store::OutputFolder& folder,
                   const FileReportArguments& arguments, FileRemarks& remarks);

}  // namespace warpgrade::cli
