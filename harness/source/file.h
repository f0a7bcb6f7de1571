#pragma once

#include <string>
#include <string_view>

namespace warpgrade::source {

struct SourceFile {
  std::string name;   ///< relative, with '/'; findings and __FILE__ show this name
  std::string bytes;  ///< as saved, in any encoding
};

/// Whether the extension, in any case, is that of a file to compile (.cu, .c, .cpp, .cc, .cxx).
bool is_source_name(std::string_view name);

/// Whether a file is part of a course's copy of the wb library, and so no work of the student's.
bool is_wb_library_file(const SourceFile& file);

}  // namespace warpgrade::source
