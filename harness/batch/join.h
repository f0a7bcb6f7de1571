#pragma once

#include <string>

#include "model/result.h"

namespace warpgrade::batch {

/// A new grading, with those students of the stored class whom it does not have: another shard's,
/// or everyone but a late one. Throws UsageError, naming `folder`, where they would be lost or
/// mixed with scores of another kind.
model::Result join(model::Result stored, model::Result fresh, const std::string& folder);

}  // namespace warpgrade::batch
