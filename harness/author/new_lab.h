#pragma once

#include <string>

#include "author/draft_lab.h"
#include "lab/lab.h"

namespace warpgrade::author {

/// Writes a small working lab into ROOT/labs, ROOT/datasets and ROOT/expected. Throws UsageError
/// for a bad or taken name. After any failure, nothing of the lab is left.
lab::Lab make_new_lab(const fs::path& root, const std::string& name);

/// Writes a draft into ROOT/labs, with the same guarantees.
lab::Lab make_new_lab(const fs::path& root, const std::string& name, const Draft& draft);

}  // namespace warpgrade::author
