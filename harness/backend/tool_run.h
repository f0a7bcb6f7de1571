#pragma once

// What running and reading the two tools have in common.

#include <array>
#include <optional>

#include "backend/outside_checkers.h"
#include "compile/tools.h"

namespace warpgrade::backend {

/// One message of a log: its first line, and the indented lines under it, all trimmed.
struct Message {
  std::string_view title;
  std::vector<std::string_view> details;

  /// What follows `start` on the first detail that has it; empty if none does.
  std::string_view after(std::string_view start) const;
};

struct ToolRun {
  sandbox::Outcome outcome;
  std::string log;
  std::string gap;  ///< set if it met a limit
};

/// Puts the tool, its options, `log_option` and a log file's path before the command.
ToolRun run_under(const compile::Tool& tool, compile::Arguments options, const char* log_option,
                  sandbox::Command command, const Runner& run);

/// Adds the finding, or counts it with an earlier one of the same kind and lines.
void add_or_count(std::vector<Finding>& findings, Finding finding);

bool has_errors(const std::vector<Finding>& findings);

/// The first "(x,y,z)" after `label`.
std::optional<std::array<uint32_t, 3>> triple_after(std::string_view text, std::string_view label);

/// What to try, for the kinds that both tools find.
std::string hint_for(Kind kind);

}  // namespace warpgrade::backend
