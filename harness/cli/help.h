#pragma once

#include <string>

#include "cli/command.h"
#include "report/terminal.h"

namespace warpgrade::cli {

/// The help of `grade LAB` also lists the other commands.
std::string help_for(const Command& command, const report::TerminalStyle& style);

}  // namespace warpgrade::cli
