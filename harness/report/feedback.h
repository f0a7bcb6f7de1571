#pragma once

#include <string>

#include "result/result.h"

namespace warpgrade::report {

/// What a student would see in their own terminal, as plain text, with secrets withheld.
std::string feedback_text(const result::Result& result, const result::Submission& submission);

}  // namespace warpgrade::report
