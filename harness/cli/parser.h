#pragma once

// Only parser.cpp includes CLI11, which is slow to compile.

#include <string>
#include <vector>

#include "cli/command.h"

namespace warpgrade::cli {

/// Reads the words that follow a command's name into the fields of its options. Throws UsageError.
CommonArguments parse(const Command& command, std::vector<std::string> words);

}  // namespace warpgrade::cli
