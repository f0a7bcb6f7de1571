#pragma once

#include "model/result.h"

namespace warpgrade::batch {

/// Cuts the largest of a submission's sources until all fit in 256 KiB, so that a class's result
/// stays small whatever was handed in. Lines keep their numbers, and those near findings stay.
void shorten_sources(model::Submission& submission);

}  // namespace warpgrade::batch
