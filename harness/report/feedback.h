#pragma once

#include <string>

#include "model/result.h"

namespace warpgrade::report {

/// What a student would see in their own terminal, as plain text, with secrets withheld.
std::string feedback_text(const model::Result& result, const model::Submission& submission);

/// A few lines of HTML for a gradebook's feedback column, with secrets withheld.
std::string feedback_comment(const model::Submission& submission);

}  // namespace warpgrade::report
