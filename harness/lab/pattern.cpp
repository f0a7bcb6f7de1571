#include "lab/pattern.h"

#include <fmt/core.h>

#include <array>

#include "base/error.h"
#include "base/text.h"

namespace warpgrade::lab {

Pattern::Pattern(const std::string& text) {
  // grep would take this for the letter d, and so never match.
  if (text.find("\\d") != std::string::npos) {
    throw UsageError(fmt::format("in the pattern '{}', write [0-9] for \\d", text));
  }
  const int status = ::regcomp(&compiled_, text.c_str(), REG_EXTENDED | REG_NOSUB);
  if (status == 0) return;
  std::array<char, 128> why{};
  ::regerror(status, &compiled_, why.data(), why.size());
  throw UsageError(fmt::format("'{}' is no regular expression: {}", text, why.data()));
}

std::optional<std::string_view> Pattern::first_line_in(std::string_view text) const {
  for (const std::string_view line : split_lines(text)) {
    if (::regexec(&compiled_, std::string(line).c_str(), 0, nullptr, 0) == 0) return line;
  }
  return std::nullopt;
}

}  // namespace warpgrade::lab
