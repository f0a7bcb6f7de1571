#pragma once

// Asks a project's own build files what they would compile. They are code, so make and cmake read
// them only inside the sandbox, where the project cannot be written. Nothing is built.

#include <memory>
#include <optional>
#include <string>

#include "base/files.h"

namespace warpgrade::compile {

struct BuildListing {
  std::string origin;    ///< "Makefile"
  std::string script;    ///< the commands that make would run, or else...
  std::string database;  ///< ...the contents of a compile_commands.json
  std::string failure;   ///< why there is neither, or why they may be incomplete
  std::shared_ptr<const TempDir> generated;  ///< holds the headers that CMake wrote
};

/// From compile_commands.json, CMakeLists.txt or a Makefile, in that order. Nothing if the folder
/// has none of them.
std::optional<BuildListing> list_build(const fs::path& folder);

}  // namespace warpgrade::compile
