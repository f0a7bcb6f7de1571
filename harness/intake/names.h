#pragma once

// What a file's name tells about it. Paths here are strings with '/' between their parts.

#include <string>
#include <string_view>
#include <vector>

namespace warpgrade::intake {

/// One part of a path as composed UTF-8 (macOS writes names decomposed). Nothing says what other
/// encoding a name is in, so its bytes are then written as %E0, which keeps two names apart.
std::string decode_name(std::string_view bytes);
bool has_escaped_bytes(std::string_view name);

/// Unicode's compatibility form, in which a no-break space is a space and a full-width digit a
/// digit.
std::string plain_form(std::string_view text);

/// The words of a person's name, without case, accents or punctuation: for comparing names.
std::vector<std::string> name_words(std::string_view name);

struct CleanPath {
  std::string path;      ///< if it escapes, the part before it does
  bool escapes = false;  ///< absolute, or with a ".." in it
};

/// Decodes an archive entry's path, and takes '\' as '/'.
CleanPath clean_path(std::string_view bytes);

std::string_view file_name(std::string_view path);
std::string_view folder_of(std::string_view path);
std::string join_path(std::string_view folder, std::string_view name);

/// In lower case, with its dot.
std::string extension_of(std::string_view path);

/// The file name without its extension. ".tar.gz" counts as one.
std::string_view stem_of(std::string_view path);

/// "kernel-1.cu", "kernel-UUID.cu" and "kernel (2).cu" become "kernel.cu", as before a platform or
/// browser renamed them, and "a-1.tar.gz" and "a.tar-1.gz" become "a.tar.gz". Other names stay as
/// they are.
std::string without_counter(std::string_view name);

enum class Role {
  source,    ///< compiled
  header,    ///< included
  kernels,   ///< OpenCL, read by the program
  text,      ///< may turn out to be source under another name
  document,  ///< a report, a notebook or a typed answer, which may hold the program
  archive,
  other,
};

Role role_of(std::string_view path);

/// Left behind by an operating system, an editor, git or a build, in any part of the path.
bool is_debris(std::string_view path);

bool in_build_folder(std::string_view path);

/// Whether a folder of the path is named like the lab, or like another one: "lab3" beside "lab7".
bool in_lab_folder(std::string_view path, const std::vector<std::string>& lab_names, bool this_lab);

/// "a, b and c", cut short after `most`.
std::string list_names(const std::vector<std::string>& names, size_t most = 6);

}  // namespace warpgrade::intake
