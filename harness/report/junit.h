#pragma once

#include <string>

#include "result/result.h"

namespace warpgrade::report {

/// A suite for each student, and a case for each test, rule and speed entry. Secrets are withheld.
std::string junit_xml(const result::Result& result);

}  // namespace warpgrade::report
