#pragma once

// Just enough of C++ to tell how a student's files belong together. Nothing is preprocessed, and
// source that does not compile must still give a useful outline.

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace warpgrade::intake {

/// A function or a global variable.
struct Symbol {
  std::string name;
  std::string space;      ///< the innermost namespace around it
  std::string signature;  ///< for a definition: equal for two that cannot both be linked

  /// A definition may name its namespace in ways that only a compiler can follow.
  bool may_be(const Symbol& other) const {
    return name == other.name && (space == other.space || space.empty() || other.space.empty());
  }
};

struct Outline {
  std::vector<std::string> includes;  ///< as written, with '/'
  std::vector<std::string> strings;
  std::set<std::string> functions;  ///< those with a body, named with their namespaces
  std::vector<Symbol> defined;
  std::vector<Symbol> declared;  ///< prototypes and extern variables
  std::vector<Symbol> exports;   ///< what another file could link with
  bool uses_device = false;      ///< has a kernel, a launch, or a CUDA or OpenCL call
};

/// `bytes` may be in any encoding.
Outline outline_of(std::string_view bytes);

}  // namespace warpgrade::intake
