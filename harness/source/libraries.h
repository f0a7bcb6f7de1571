#pragma once

// What Warpgrade knows about the headers that students include.

#include <string_view>

namespace warpgrade::source {

/// A library that a course may allow but that the virtual GPU, or this machine, may lack.
struct Library {
  std::string_view name;
  std::string_view headers;  ///< how its headers' names start, separated by blanks
  std::string_view words;    ///< how the names that it declares start; empty if they vary
  std::string_view link;     ///< what nvcc links for it, separated by blanks
  bool from_nvidia = true;
};

const Library* library_of_header(std::string_view header);
const Library* library_of_word(std::string_view word);

/// The part of real CUDA that a name or header belongs to, if the virtual GPU lacks that part.
std::string_view missing_cuda_feature(std::string_view name);

/// Whether only Microsoft's C library has this name. Ours are in compat/windows/microsoft_c.h.
bool is_microsoft_name(std::string_view word);

/// A header of C, C++ or POSIX, or one of those that Warpgrade supplies.
bool is_known_header(std::string_view header);

/// Whether a header that is included later could act differently once this macro is set.
bool may_configure_headers(std::string_view macro);

/// "wb.h" or "gputk.h" if `path` names a header of either library, in any folder. Else empty.
std::string_view wb_header_for(std::string_view path);

/// "GL/glut.h" for "../common/GL/glut.h" or macOS's "GLUT/glut.h". Empty if it is not one of the
/// headers of OpenGL, GLU, GLUT and GLEW.
std::string opengl_header_for(std::string_view path);

/// The part after the last '/'.
std::string_view file_name_of(std::string_view path);

}  // namespace warpgrade::source
