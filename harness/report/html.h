#pragma once

#include <string>

#include "result/result.h"

namespace warpgrade::report {

/// One page that needs no network and no other file. It is the instructor's: nothing is withheld.
std::string html_report(const result::Result& result);

}  // namespace warpgrade::report
