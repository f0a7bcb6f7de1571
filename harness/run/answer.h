#pragma once

#include <optional>

#include "backend/execution.h"
#include "model/result.h"
#include "run/modes.h"

namespace warpgrade::run {

struct Judgement {
  std::optional<Finding> finding;  ///< about the first output that is missing or wrong
  std::optional<model::Picture> picture;
  /// Whether every output that kernels must make is, bit for bit, an array that the virtual GPU
  /// returned from them.
  bool is_kernels_bytes = false;
};

/// Collects each of the lab's outputs from a run that took place in `folder`, and compares it.
Judgement judge_answers(const lab::Lab& lab, const PreparedCase& test,
                        const backend::Execution& execution, const fs::path& folder);

compare::Tolerance tolerance_of(const lab::Output& output, const Expected& expected);

/// How one output differs from what is expected, if it does. Parses `given` where it holds numbers.
std::optional<compare::Difference> difference_of(const lab::Output& output,
                                                 const PreparedCase& test, const Expected& expected,
                                                 Given& given);

}  // namespace warpgrade::run
