#pragma once

// Plain text that several file reports share. All of it has been through `printable`.

#include <string>
#include <vector>

#include "model/result.h"

namespace warpgrade::report {

/// A test, rule, speed entry or manual item, with a name that is unique among them all.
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

size_t count_full_marks(const model::Result& result);

/// "total: 55 -> 70 (on appeal)".
std::string describe_change(const model::Change& change);

/// A line each for the machine's score, every change to it, the time of handing in, and what is
/// still to be marked. None if the machine's score is all there is to say.
std::vector<std::string> describe_decisions(const model::Submission& submission);

/// The same in a few words each, for a table: "2 days late", "adjusted from 55".
std::vector<std::string> decision_labels(const model::Submission& submission);

/// For a student: that they have no grade, and why.
std::string describe_ungraded(const model::Submission& submission);

/// For a student: the decisions, notes and findings, a line or a paragraph each.
std::string describe_submission(const model::Submission& submission);

}  // namespace warpgrade::report
