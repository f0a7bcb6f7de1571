#pragma once

#include <optional>
#include <string>
#include <vector>

namespace warpgrade::cli {

/// What `grade LAB` was asked to grade. Other commands leave it empty.
struct Subject {
  std::string lab;  ///< as typed: a name, an alias or a path
  std::vector<std::string> paths;
  std::optional<std::string> class_path;
  std::vector<std::string> cases;
};

}  // namespace warpgrade::cli
