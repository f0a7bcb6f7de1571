#pragma once

#include <string>

#include "model/result.h"

namespace warpgrade::report {

/// A row for each student, as Excel expects it: a byte-order mark, CRLF, and no cell that it would
/// take for a formula. An ungraded student's score is empty.
std::string grades_csv(const model::Result& result);

}  // namespace warpgrade::report
