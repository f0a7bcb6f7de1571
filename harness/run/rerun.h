#pragma once

// Running a case again, with something spoilt, to see what its answer depends on.

#include "run/loaded_case.h"
#include "run/programs.h"

namespace warpgrade::run {

/// A case that has run, and what ran it.
struct RanCase {
  const LoadedCase* test;
  const Programs* programs;
  model::CaseEvidence* seen;
};

uint64_t instructions_of(const model::CaseEvidence& seen);

/// The twin spoils results more exactly than a real device can, wherever it ran the case.
const backend::Launch& launch_for_trial(const RanCase& ran);

/// Its limits are little more than the first run needed: spoilt values can keep a loop from ending,
/// which shows dependence as well as anything.
backend::Execution rerun(const lab::Lab& lab, const RanCase& ran, const backend::Launch& launch,
                         int spoiling, const fs::path& folder);

/// The fields of a record, or none if the run did not send it.
std::map<std::string, std::string> fields_of(const backend::Execution& execution,
                                             std::string_view record);

}  // namespace warpgrade::run
