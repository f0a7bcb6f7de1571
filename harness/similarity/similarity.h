#pragma once

#include <vector>

#include "model/result.h"

namespace warpgrade::similarity {

/// Pairs of submissions that share code beyond the starter's, the most alike first: the top
/// thousand, and each student's closest. The fewer students have a passage, the more it counts.
std::vector<model::SimilarPair> similar_pairs(const model::Result& result);

}  // namespace warpgrade::similarity
