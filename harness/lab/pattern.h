#pragma once

#include <regex.h>

#include <optional>
#include <string>
#include <string_view>

namespace warpgrade::lab {

/// A regular expression as `grep -E` reads it. std::regex would overflow the stack on a long line.
class Pattern {
 public:
  /// Throws UsageError.
  explicit Pattern(const std::string& text);
  ~Pattern() { ::regfree(&compiled_); }
  Pattern(const Pattern&) = delete;
  Pattern& operator=(const Pattern&) = delete;

  std::optional<std::string_view> first_line_in(std::string_view text) const;

 private:
  regex_t compiled_{};
};

}  // namespace warpgrade::lab
