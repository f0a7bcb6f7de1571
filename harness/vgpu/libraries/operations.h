#pragma once

#include "vgpu/libraries/operands.h"

namespace warpgrade::vgpu::libraries {

/// Leaves the status, the buffers used and any reply in `operands`.
void carry_out(const Request& request, Operands& operands);

/// The library that asks for this operation, by its name in a lab.
const char* library_of(Operation operation);

// Each does one item of a batch.

void transform(const Request& request, Operands& operands, int64_t item);
void generate(const Request& request, Operands& operands);
/// The sparse matrix times b.
Dense multiply_sparse(const Request& request, Operands& operands, int64_t item);

}  // namespace warpgrade::vgpu::libraries
