#pragma once

#include <optional>

#include "judge/execution.h"
#include "judge/prepared_case.h"
#include "model/result.h"

namespace warpgrade::judge {

struct Judgement {
  std::optional<Finding> finding;  ///< about the first output that is missing or wrong
  std::optional<model::Picture> picture;
};

/// Collects each of the lab's outputs from a run that took place in `folder`, and compares it.
Judgement judge_answers(const lab::Lab& lab, const PreparedCase& test, const Execution& execution,
                        const fs::path& folder);

}  // namespace warpgrade::judge
