#pragma once

#include <optional>

#include "backend/execution.h"
#include "model/result.h"
#include "run/prepared_case.h"

namespace warpgrade::run {

struct Judgement {
  std::optional<Finding> finding;  ///< about the first output that is missing or wrong
  std::optional<model::Picture> picture;
};

/// Collects each of the lab's outputs from a run that took place in `folder`, and compares it.
Judgement judge_answers(const lab::Lab& lab, const PreparedCase& test,
                        const backend::Execution& execution, const fs::path& folder);

}  // namespace warpgrade::run
