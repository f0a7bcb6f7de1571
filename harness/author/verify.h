#pragma once

// Tests a lab, so that its first students do not have to.

#include <string>
#include <vector>

#include "lab/lab.h"
#include "run/judge.h"

namespace warpgrade::author {

struct Check {
  enum class Outcome { passed, warning, skipped, failed, ungraded };
  Outcome outcome = Outcome::passed;
  std::string subject;  ///< "solutions/tiled.cu", "starter", "committed data"
  std::string detail;
};

/// The data, an all-zero answer, the starter and each example solution. Secret cases use the
/// options' seed, or else a fixed one. Throws UsageError for a lab that cannot be run at all.
std::vector<Check> verify_lab(const lab::Lab& lab, run::Options options);

/// Whether each committed case is what the generator gives today.
Check check_committed_data(const lab::Lab& lab);

/// Whether zeros in place of the answer would lose most of the points.
Check check_zero_answer(const lab::Lab& lab);

/// Whether a solution's result is what lab.yaml says of it.
Check check_solution(const lab::Solution& solution, const model::Submission& graded);

/// Writes each committed case again from the generator. Returns how many there are.
int regenerate_committed_data(const lab::Lab& lab);

}  // namespace warpgrade::author
