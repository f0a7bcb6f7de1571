#include "run/self_check.h"

#include <fmt/core.h>

#include "base/text.h"
#include "lab/pattern.h"

namespace warpgrade::run {
namespace {

Finding failed_check(std::string why) {
  return {.kind = Kind::wrong_answer,
          .message = "the program's own check failed: " + std::move(why),
          .hint = "Read what the program printed, and find the first value that it refused."};
}

}  // namespace

std::optional<Finding> failure_of_self_check(const lab::Case& test,
                                             const backend::Execution& execution) {
  const sandbox::Outcome& outcome = execution.outcome;
  if (outcome.end != sandbox::End::exited) {
    return Finding{.kind = Kind::no_output, .message = "the program did not finish its check"};
  }
  const std::string printed = outcome.output + "\n" + outcome.errors;
  for (const std::string& pattern : test.must_not_print) {
    if (const auto line = lab::Pattern(pattern).first_line_in(printed)) {
      return failed_check(fmt::format("it printed \"{}\"", printable_line(*line)));
    }
  }
  if (outcome.exit_code != 0) {
    const std::vector<std::string_view> lines = split_lines(trim(printed));
    return failed_check(fmt::format(
        "it exited with status {}{}", outcome.exit_code,
        lines.empty() ? "" : fmt::format(" after printing \"{}\"", printable_line(lines.back()))));
  }
  for (const std::string& pattern : test.must_print) {
    if (!lab::Pattern(pattern).first_line_in(printed)) {
      return failed_check(fmt::format("no line that it printed matches '{}'", pattern));
    }
  }
  return std::nullopt;
}

}  // namespace warpgrade::run
