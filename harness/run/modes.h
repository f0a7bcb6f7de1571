#pragma once

// The ways to run a case: how its inputs reach the program, and where its answer is found.

#include <optional>
#include <string>

#include "backend/execution.h"
#include "run/prepared_case.h"

namespace warpgrade::run {

/// One output as the program gave it.
struct Given {
  std::optional<Finding> missing;
  std::optional<formats::Array> array;  ///< from wbSolution, or parsed from `text`
  std::string text;
  std::string origin;  ///< the file's name or "standard output"; empty for wbSolution
  Place place;         ///< of the wbSolution call
};

/// Puts the case's inputs into the command's folder, and completes the command.
void stage_inputs(const lab::Lab& lab, const PreparedCase& test, sandbox::Command& command);

/// One of the lab's outputs, from a run that took place in `folder`.
Given collect_output(const lab::Lab& lab, const PreparedCase& test, size_t index,
                     const backend::Execution& execution, const fs::path& folder);

}  // namespace warpgrade::run
