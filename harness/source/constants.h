#pragma once

// The macros and constants that size a program, and new values for them.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "source/project.h"

namespace warpgrade::source {

/// `text` with each `#define`, `const` or `constexpr` that `settings` names given its new value.
/// Every line keeps its number. `text` has LF line ends.
std::string with_settings(const std::string& text, const Settings& settings);

/// Names the first of `settings` that is not in the files, the project or `defines`, and the
/// candidates.
std::optional<std::string> unknown_setting(const Settings& settings,
                                           const std::vector<SourceFile>& files,
                                           const Project& project,
                                           std::vector<std::string> defines);

struct LargeConstant {
  std::string name;
  double value = 0;
};

/// The whole number that most likely makes a program large: the one to suggest for `--set`.
std::optional<LargeConstant> largest_constant(const std::vector<SourceFile>& files);

/// Reads NAME=VALUE arguments. Throws UsageError for any other.
Settings parse_settings(const std::vector<std::string>& arguments);

/// Why a program cannot be given this setting, whatever its source.
std::optional<std::string> fault_in_setting(std::string_view name, std::string_view value);

}  // namespace warpgrade::source
