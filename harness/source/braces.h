#pragma once

#include <optional>

#include "source/tokens.h"

namespace warpgrade::source {

/// If a file's braces do not pair up: the one that its indentation shows to be alone.
std::optional<size_t> find_unpaired_brace(const Tokens& tokens);

}  // namespace warpgrade::source
