#pragma once

// A kernel that scales, shifts or converts an answer that the host computed and disguised. Its
// results are the answer's very bytes, so only what it was given can expose it.

#include "run/rerun.h"

namespace warpgrade::run {

/// Whether the answer needs nothing of kernels but such a recoding, although it is no recoding of
/// the case's own input.
bool kernels_only_decode(const lab::Lab& lab, const RanCase& ran);

/// Whether a column, or a block, of `numbers` gives `answer` by such a step, even roughly. Also
/// true where that cannot be told.
bool may_be_recoding_of(const std::vector<double>& numbers, const formats::Array& answer);

}  // namespace warpgrade::run
