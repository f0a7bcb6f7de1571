#pragma once

// The macros, constants and variables that size a program, and new values for them.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "source/project.h"

namespace warpgrade::source {

/// Gives each `#define`, `const` or `constexpr` that `settings` names its new value. A name that
/// has none of those means the plain variable that starts as the largest number. Every line keeps
/// its number. The files have LF line ends.
void apply_settings(const Settings& settings, std::vector<SourceFile>& files);

/// Names the first of `settings` that is not in the files, the project or `defines`, and the
/// candidates.
std::optional<std::string> unknown_setting(const Settings& settings,
                                           const std::vector<SourceFile>& files,
                                           const Project& project,
                                           std::vector<std::string> defines);

struct ProgramSize {
  std::string name;
  double value = 0;
  double smaller = 0;  ///< a value to suggest
};

/// The whole numbers that most likely make a program large, such as a matrix product's M, N and K.
/// The largest comes first.
std::vector<ProgramSize> sizes_of(const std::vector<SourceFile>& files);

/// Reads NAME=VALUE arguments. Throws UsageError for any other.
Settings parse_settings(const std::vector<std::string>& arguments);

/// Why a program cannot be given this setting, whatever its source.
std::optional<std::string> fault_in_setting(std::string_view name, std::string_view value);

}  // namespace warpgrade::source
