#pragma once

// Each of these restricts the calling process for good, and throws if it cannot.

#include <string>

#include "sandbox/plan.h"

namespace warpgrade::sandbox {

void restrict_files_with_landlock(const Plan& plan);

/// Root becomes "nobody" where the container allows it, and loses its powers either way.
void drop_root();

void install_filter(const std::string& filter);

}  // namespace warpgrade::sandbox
