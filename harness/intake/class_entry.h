#pragma once

// Private to this module: the entries of a class's folder, before they are sorted into students.

#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "intake/platform_names.h"

namespace warpgrade::intake {

struct ClassEntry {
  fs::path path;
  std::string name;
  bool is_folder = false;
  std::optional<PlatformName> parsed;
  std::string full_name;  ///< where the platform gives one beside the user name
};

/// These mend or drop `parsed` where a name has several readings.
void settle_canvas_names(std::vector<ClassEntry>& entries);
void settle_blackboard_names(std::vector<ClassEntry>& entries);

}  // namespace warpgrade::intake
