#pragma once

#include <vector>

#include "model/finding.h"

namespace warpgrade::score {

/// Makes one finding of each mistake in a kernel. Other lines that show it become related lines,
/// and findings that only follow from it are dropped, or else listed after it.
void merge_by_cause(std::vector<Finding>& findings);

}  // namespace warpgrade::score
