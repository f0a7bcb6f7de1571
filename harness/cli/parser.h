#pragma once

#include <string>
#include <vector>

#include "cli/command.h"

namespace warpgrade::cli {

/// Reads the words that follow a command's name. Throws UsageError.
Arguments parse(const Command& command, std::vector<std::string> words);

/// The command's own options, and those that every command has.
std::vector<Option> all_options(const Command& command);

/// "--out" for "--out DIR", "PATH" for "PATH...".
std::string name_of(const Option& option);
bool is_positional(const Option& option);
bool takes_value(const Option& option);
bool repeats(const Option& option);

}  // namespace warpgrade::cli
