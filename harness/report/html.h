#pragma once

#include <string>

#include "model/result.h"

namespace warpgrade::report {

/// One page that needs no network and no other file. It is the instructor's: nothing is withheld.
std::string html_report(const model::Result& result);

/// The page of one student alone, with secrets withheld and nothing of anyone else's.
std::string student_page(const model::Result& result, const model::Submission& submission);

}  // namespace warpgrade::report
