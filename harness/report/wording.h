#pragma once

// Plain text that several file reports share. All of it has been through `printable`.

#include <string>
#include <vector>

#include "model/result.h"

namespace warpgrade::report {

/// A test, rule or speed entry, with a name that is unique among all three.
struct ScoredItem {
  std::string name;
  const model::Item* item = nullptr;
  std::string explanation;  ///< its note, hint and findings
};

std::vector<ScoredItem> scored_items(const model::Submission& submission);

/// "lab7.cu:10: error: what happened [shared-race]", then its related lines and its hint.
std::string describe_fault(const model::Fault& fault);

/// The related lines and the hint alone, each after a line break.
std::string describe_fault_details(const model::Fault& fault);

/// "shared-race, wrong-answer": each kind of error once.
std::string error_kinds(const model::Submission& submission);

/// One sentence on the points that this grading could not measure, and why: a forgotten secret seed
/// must not pass unseen. Empty if there are none.
std::string describe_unmeasured(const model::Result& result);

}  // namespace warpgrade::report
