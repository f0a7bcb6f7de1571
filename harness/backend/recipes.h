#pragma once

#include "compile/build.h"

namespace warpgrade::backend {

extern const compile::Recipe kVirtualRecipe;
extern const compile::Recipe kNvidiaRecipe;
/// nvcc for a common card, whichever the machine has: it only says whether a program is valid.
extern const compile::Recipe kNvccOpinion;
extern const compile::Recipe kOpenClRecipe;

/// Builds with the recipe for the request's target.
compile::Build build(const compile::Request& request);

}  // namespace warpgrade::backend
