#pragma once

// A self-checking lab's supplied files may take sizes and tolerances from a header of the starter.
// Students may add to their copy of it, but those values are the lab's.

#include <set>
#include <string>
#include <vector>

#include "source/project.h"

namespace warpgrade::source {

/// The names in the supplied files, and in the values that `given` files have for those names.
std::set<std::string> names_in_check(const Assignment& lab, const std::vector<SourceFile>& given);

/// Gives those of `names` that `original` or the lab's `defines` set their old values in `own`.
/// Returns the ones that differed. Every line keeps its number.
std::set<std::string> restore_constants(SourceFile& own, const SourceFile& original,
                                        const std::set<std::string>& names,
                                        const std::vector<std::string>& defines);

}  // namespace warpgrade::source
