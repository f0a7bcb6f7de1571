#pragma once

#include "backend/nvidia/speed/measurement.h"
#include "lab/lab.h"
#include "model/result.h"

namespace warpgrade::speed {

/// Whether the host computed for longer than the lab allows.
bool host_is_suspect(const lab::SpeedTest& test, const Measurement& measurement);

/// The figures for the report, and whether they can be trusted. The verdict is `passed` if they
/// can, `failed` for the program's fault, and `ungraded`, with a flag, where an instructor has to
/// decide. Points are left to the judge.
model::Speed assess(const lab::SpeedTest& test, const Measurement& measurement,
                    const CardLimits& card);

}  // namespace warpgrade::speed
