#pragma once

#include <string>

#include "model/result.h"

namespace warpgrade::report {

/// One page that needs no network and no other file. It is the instructor's: nothing is withheld.
std::string html_report(const model::Result& result);

}  // namespace warpgrade::report
