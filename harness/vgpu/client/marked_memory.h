#pragma once

// Lets the host fill new managed and pinned buffers without a sanitizer report for each access. The
// device learns what was written from the marks that are left: see server/fresh_memory.h.

#include <vector>

#include "vgpu/protocol/range.h"

namespace warpgrade::vgpu::host {

void set_marked_buffers(const std::vector<Range>& buffers);

/// Whether an access may go ahead with no word to the device: it is to a marked buffer, and reads
/// no mark. Takes no lock.
bool passes_marks(Range access, bool writes);

}  // namespace warpgrade::vgpu::host
