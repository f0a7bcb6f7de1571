#pragma once

// The names that rules and `kernel_work` may use, and their values for one run.

#include <cstdint>

#include "lab/lab.h"
#include "model/counters.h"

namespace warpgrade::lab {

/// The elements of a case's inputs and expected outputs, and their bytes in the declared types.
struct DataSizes {
  uint64_t inputs = 0;
  uint64_t input_bytes = 0;
  uint64_t outputs = 0;
  uint64_t output_bytes = 0;
};

/// The case's parameters that are numbers.
Values parameter_values(const Case& test);

/// Those, the sizes, the transfers, and the counters summed over all kernels.
Values run_values(const Case& test, const DataSizes& sizes, const Profile& profile);

}  // namespace warpgrade::lab
