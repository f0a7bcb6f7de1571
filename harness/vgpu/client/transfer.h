#pragma once

// The host's half of a copy: checking its arrays, and moving their rows over the link.

#include "vgpu/client/api.h"
#include "vgpu/protocol/transfers.h"

namespace warpgrade::vgpu::host {

/// Throws a Refusal.
void copy_memory(Call& call, protocol::Copy copy);

}  // namespace warpgrade::vgpu::host
