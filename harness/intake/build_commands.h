#pragma once

// What a project's own build would compile, and with which flags.

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"

namespace warpgrade::intake {

struct BuildCommand {
  fs::path folder;  ///< where it would run
  std::vector<std::string> words;
};

/// The commands of a script such as `make --dry-run --print-directory` prints. Nothing is expanded.
std::vector<BuildCommand> commands_in_script(std::string_view script, const fs::path& folder);

/// The commands of a compile_commands.json that lies in, or was made for, the project in `folder`.
/// Throws UsageError if it is no such file.
std::vector<BuildCommand> commands_in_database(std::string_view json, const fs::path& folder);

/// Every path of a file or folder is absolute.
struct BuildInputs {
  std::map<fs::path, std::vector<std::string>> units;  ///< each with its macros
  /// By unit, what `-include` names: a file, or else a header for the compiler to find.
  std::map<fs::path, std::vector<fs::path>> first_includes;
  std::vector<fs::path> include_folders;
  std::vector<std::string> libraries;
  int standard = 0;
};

/// Commands that run no compiler are passed over.
BuildInputs inputs_of(const std::vector<BuildCommand>& commands);

}  // namespace warpgrade::intake
