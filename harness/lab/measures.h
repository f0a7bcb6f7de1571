#pragma once

// The names that rules and `kernel_work` may use, and their values for one run.

#include "lab/lab.h"
#include "model/evidence.h"

namespace warpgrade::lab {

/// The case's parameters that are numbers.
Values parameter_values(const Case& test);

/// Whether the name is of something that each launch has, unlike a size or a transfer.
bool is_launch_figure(std::string_view name);

/// Those, the sizes, the transfers, and the counters summed over all kernels.
Values run_values(const Case& test, const model::DataSizes& sizes, const Profile& profile);

}  // namespace warpgrade::lab
