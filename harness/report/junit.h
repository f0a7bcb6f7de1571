#pragma once

#include <string>

#include "model/result.h"

namespace warpgrade::report {

/// A suite for each student, and a case for each test, rule and speed entry. Secrets are withheld.
std::string junit_xml(const model::Result& result);

}  // namespace warpgrade::report
