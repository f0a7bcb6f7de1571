#pragma once

#include "source/tokens.h"

namespace warpgrade::source {

/// Whether host code has a loop within a loop, or a call in a loop to an earlier function that has
/// one. That is the sign of heavy work, such as a program's own reference product.
bool has_nested_host_loops(const Tokens& tokens);

}  // namespace warpgrade::source
