#pragma once

#include <string>

#include "model/result.h"

namespace warpgrade::report {

/// Gradescope's results.json, with secrets withheld. For an ungraded submission it holds no score,
/// which Gradescope shows as a failure of the autograder and not as a zero.
std::string gradescope_json(const model::Submission& submission);

}  // namespace warpgrade::report
