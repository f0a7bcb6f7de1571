#pragma once

// The names that rules and `kernel_work` may use, and their values for one run.

#include "lab/lab.h"
#include "model/evidence.h"

namespace warpgrade::lab {

/// The case's parameters that are numbers.
Values parameter_values(const Case& test);

/// Those, the sizes, the transfers, and the counters summed over all kernels.
Values run_values(const Case& test, const model::DataSizes& sizes, const Profile& profile);

}  // namespace warpgrade::lab
