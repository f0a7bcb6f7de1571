#pragma once

// How `grade` starts a wb program. Header only.

#include <string>
#include <utility>
#include <vector>

#include "formats/element_type.h"

namespace warpgrade::wb {

/// Names the element type of the answer. While it is set, wbSolution hands its data to the channel
/// and judges nothing. Without it (as under `grade run`) the program behaves as it does alone.
inline constexpr const char* kAnswerTypeVariable = "WARPGRADE_ANSWER_TYPE";

/// Holds the inputs' names, one a line, so that wbArg_read finds them whatever the arguments are.
inline constexpr const char* kInputsVariable = "WARPGRADE_INPUTS";

struct Invocation {
  std::vector<std::string> arguments;  ///< after the program's name
  std::vector<std::pair<std::string, std::string>> environment;
};

/// `inputs` and `answer_name` ("output.raw") are names in the program's folder. No file has the
/// second name: it only fills the place where a program may count on one.
///
/// The arguments are positional, which suits programs that read argv themselves; the rest get their
/// inputs from wbArg_read. A lab may replace the arguments, and must keep the environment.
inline Invocation graded_invocation(const std::vector<std::string>& inputs,
                                    const std::string& answer_name,
                                    formats::ElementType answer_type) {
  Invocation invocation{inputs, {}};
  invocation.arguments.push_back(answer_name);
  std::string lines;
  for (const std::string& input : inputs) lines += input + '\n';
  invocation.environment = {{kAnswerTypeVariable, std::string(name_of(answer_type))},
                            {kInputsVariable, lines}};
  return invocation;
}

}  // namespace warpgrade::wb
