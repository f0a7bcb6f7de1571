#pragma once

#include <string>

#include "lab/case_data.h"

namespace warpgrade::lab {

struct CheckerVerdict {
  bool right = false;
  std::string message;  ///< for the student
};

/// Has `output.checker` judge `answer`: a file as the program wrote it, or for an answer handed to
/// wbSolution a .npy file. A checker that crashes or gives no verdict is a GraderFailure.
CheckerVerdict run_checker(const Output& output, const Case& test, const CaseData& data,
                           const fs::path& answer);

}  // namespace warpgrade::lab
