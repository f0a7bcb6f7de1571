#pragma once

#include <array>
#include <string>

#include "cli/command.h"
#include "report/terminal.h"

namespace warpgrade::cli {

/// The help of `grade LAB` also lists the other commands.
std::string help_for(const Command& command, const report::TerminalStyle& style);

/// "grade run FILE..."
std::string usage_of(const Command& command);

/// In the order in which a student and then an instructor needs them.
std::vector<Command> commands_in_reading_order();

/// By exit status.
inline constexpr auto kExitMeanings = std::to_array<std::string_view>({
    "All passed (for a class: all graded)",
    "Points were lost",
    "Bad usage or a bad lab",
    "Something is ungraded",
});

}  // namespace warpgrade::cli
