#pragma once

#include "judge/evidence.h"

namespace warpgrade::judge {

/// Gives a finding about a __shared__, __constant__ or __device__ variable the line that declares
/// it. PTX keeps only the variable's name, so the line is looked up in the sources.
void locate_declarations(Evidence& evidence);

}  // namespace warpgrade::judge
