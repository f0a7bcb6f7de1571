#pragma once

// What is left of a program when names, comments, layout and order are taken away.

#include <cstdint>
#include <vector>

#include "model/result.h"

namespace warpgrade::similarity {

struct Fingerprint {
  uint64_t hash = 0;
  model::Passage place;
};

enum class Density {
  winnowed,  ///< enough runs of tokens that any long shared passage has one
  all,       ///< for code that is to be discounted wherever it turns up
};

/// One for each statement, which no reordering changes, and some for runs of tokens, which span
/// statements.
std::vector<Fingerprint> fingerprints_of(const std::vector<model::Source>& sources,
                                         Density density);

}  // namespace warpgrade::similarity
