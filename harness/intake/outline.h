#pragma once

// Just enough of C++ to tell how a student's files belong together. Nothing is preprocessed, and
// source that does not compile must still give a useful outline.

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace warpgrade::intake {

/// What another file could link with.
struct Export {
  std::string name;
  std::string signature;  ///< equal for two definitions that cannot both be linked
};

struct Outline {
  std::vector<std::string> includes;  ///< as written, with '/'
  std::vector<std::string> strings;
  std::set<std::string> defined;   ///< functions with a body, and global variables
  std::set<std::string> declared;  ///< prototypes and extern variables
  std::vector<Export> exports;
  bool uses_device = false;  ///< has a kernel, a launch, or a CUDA or OpenCL call
};

/// `bytes` may be in any encoding.
Outline outline_of(std::string_view bytes);

}  // namespace warpgrade::intake
