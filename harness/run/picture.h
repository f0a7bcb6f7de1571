#pragma once

#include <optional>

#include "compare/compare.h"
#include "lab/lab.h"
#include "model/result.h"

namespace warpgrade::run {

/// Reduces an answer to a picture. `expected` may be null. Gives nothing for an answer of the wrong
/// size, and for an error map with no error in it.
std::optional<model::Picture> draw(lab::Picture style, const formats::Array* expected,
                                   const formats::Array& got, const compare::Tolerance& tolerance);

}  // namespace warpgrade::run
