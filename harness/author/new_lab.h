#pragma once

#include <string>

#include "lab/lab.h"

namespace warpgrade::author {

/// Writes a small working lab into ROOT/labs, ROOT/datasets and ROOT/expected. Throws UsageError
/// for a bad or taken name. After any failure, nothing of the lab is left.
lab::Lab make_new_lab(const fs::path& root, const std::string& name);

}  // namespace warpgrade::author
