#pragma once

#include <string>

#include "result/result.h"

namespace warpgrade::report {

/// A row for each student, as Excel expects it: a byte-order mark, CRLF, and no cell that it would
/// take for a formula. An ungraded student's score is empty.
std::string grades_csv(const result::Result& result);

}  // namespace warpgrade::report
