#pragma once

// Faults that need no memory of earlier events, put into words.

#include "vgpu/device/check/reporter.h"

namespace warpgrade::vgpu {

void report_bad_access(Reporter& reporter, const Context& context, const BadAccess& access);
void report_stop(Reporter& reporter, const Context& context, const Stop& stop);

}  // namespace warpgrade::vgpu
