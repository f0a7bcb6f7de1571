#pragma once

// What the runtime learns from the student's executable file.

#include <span>
#include <string>

#include "model/finding.h"

namespace warpgrade::vgpu::host {

/// The innermost of the student's lines in this thread's stack. Works in a signal handler too.
Place student_place();

/// Likewise, in a stack that AddressSanitizer recorded.
Place student_place(std::span<void* const> stack);

/// While it lives, student_place() gives this thread `place`.
class PlaceOverride {
 public:
  explicit PlaceOverride(const Place& place);
  ~PlaceOverride();
  PlaceOverride(const PlaceOverride&) = delete;
  PlaceOverride& operator=(const PlaceOverride&) = delete;
};

/// The student's line that this return address follows.
Place place_of_call(uint64_t return_address);

/// Whether this is one of the program's constants.
bool is_read_only(const void* address);
void overwrite_read_only(void* to, const void* from, size_t bytes);

/// Whether this is the host's copy of a __managed__ variable.
bool is_managed_variable(const void* address);

}  // namespace warpgrade::vgpu::host
