#pragma once

#include "model/evidence.h"

namespace warpgrade::run {

/// Gives a finding about a __shared__, __constant__ or __device__ variable the line that declares
/// it. PTX keeps only the variable's name, so the line is looked up in the sources.
void locate_declarations(model::Evidence& evidence);

}  // namespace warpgrade::run
