#pragma once

// Faults that need no memory of earlier events, put into words.

#include "vgpu/device/check/reporter.h"

namespace warpgrade::vgpu {

inline constexpr const char* kLocalHint =
    "Make the local array large enough for the largest index, or keep the index below its size.";

inline constexpr const char* kDanglingHint =
    "A function's local variables end when it returns. Let the caller declare the array and pass "
    "it "
    "in, or return a struct by value.";

void report_bad_access(Reporter& reporter, const Context& context, const BadAccess& access);
/// `check` is the instruction that instrument_ir puts on the way to such an access.
void report_local_index(Reporter& reporter, const Context& context, const Instruction& check,
                        Mask lanes);
void report_stop(Reporter& reporter, const Context& context, const Stop& stop);

}  // namespace warpgrade::vgpu
