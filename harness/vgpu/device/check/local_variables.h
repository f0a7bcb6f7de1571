#pragma once

// Accesses that stray from one of a thread's variables into another.
//
// Each local address carries the tag of the variable that it was taken from, however many functions
// it is passed through. A variable whose size is not known ends where the next begins.

#include "vgpu/device/check/reporter.h"

namespace warpgrade::vgpu {

/// Whether these bytes of a thread's stack lie in a live variable with this tag. Tag 0 is that of
/// the compiler's own accesses, and always does.
bool is_in_variable(const Context& context, uint32_t tag, uint64_t begin, uint64_t end);

void check_local_access(Reporter& reporter, const Context& context, const Access& access);

}  // namespace warpgrade::vgpu
