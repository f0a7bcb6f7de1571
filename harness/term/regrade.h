#pragma once

#include <vector>

#include "model/result.h"

namespace warpgrade::term {

/// Whose grade differs between two decided results of a lab, and why. They are numbered as the
/// regrade after the last of `earlier`.
std::vector<model::Move> moves_between(const model::Result& earlier, const model::Result& later);

}  // namespace warpgrade::term
