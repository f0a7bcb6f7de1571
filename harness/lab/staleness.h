#pragma once

// A committed case that its generator or reference no longer gives would mark right work wrong.

#include <optional>
#include <string>

#include "lab/case_data.h"

namespace warpgrade::lab {

/// Makes the case afresh, and says how `committed` differs from it.
std::optional<std::string> staleness_of(const Lab& lab, const Case& test,
                                        const CaseData& committed);

/// Throws UsageError if it differs. That a case does not is kept in the cache. One that cannot be
/// made here, for want of a parameter or a tool, is taken as it is.
void require_fresh(const Lab& lab, const Case& test, const CaseData& committed);

}  // namespace warpgrade::lab
