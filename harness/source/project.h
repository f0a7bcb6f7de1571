#pragma once

// How a program's files are put together, as a lab or the project's own build files say.

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "source/file.h"

namespace warpgrade::source {

/// New values for a program's macros and constants, by name.
using Settings = std::map<std::string, std::string>;

struct Project {
  /// The folder, among the files' names, that the paths below and a lab's supplied files start at.
  std::string root;
  /// The files to compile, each with macros of its own. If there are none, it is every source file
  /// that no other includes.
  std::map<std::string, std::vector<std::string>> units;
  /// By unit, the headers that it includes before its first line, as `-include` says.
  std::map<std::string, std::vector<std::string>> first_includes;
  std::vector<std::string> include_folders;  ///< searched in order, before the root
  std::vector<std::string> defines;          ///< NAME or NAME=VALUE
  std::vector<std::string> libraries;        ///< as they follow -l
  int standard = 0;                          ///< 20 for C++20; 0 lets the source decide

  /// Functions whose definitions come from `starter`, whatever the student made of them.
  std::vector<std::string> starter_functions;
  std::vector<SourceFile> starter;

  /// The starter's copies of those of the program's files that students were not asked to hand in.
  std::vector<SourceFile> given_files;

  /// Included files that exist, but lie outside what was given to grade.
  std::vector<std::string> unread_includes;
};

/// What a lab asks its students for, and what it gives them. Paths start at the project's root.
struct Assignment {
  std::vector<std::string>
      functions;                     ///< what students write behind a driver; else they write main
  std::vector<std::string> sources;  ///< globs of the files to compile; none lets the source decide
  std::vector<std::string> hand_in;  ///< the usual file names
  std::vector<SourceFile> starter;
  std::vector<SourceFile> supplied;  ///< built with every submission, in place of its copies
  bool checks_itself = false;
  Project project;  ///< with no root or units, which each submission has of its own
};

/// Equal only for equal projects: for cache keys.
std::string fingerprint(const Project& project);
std::string fingerprint(const Assignment& assignment);

/// `path` as it is known among the files' names.
std::string below_root(const Project& project, std::string_view path);

/// `*` and `?` stay within one folder, and `**/` stands for any number of folders.
bool matches_glob(std::string_view glob, std::string_view path);
bool has_wildcard(std::string_view glob);

/// Whether `ending` is the whole of `path` or its last parts, in any case.
bool ends_with_path(std::string_view path, std::string_view ending);

/// Whether a lab's file takes the place of a student's. Platforms drop folders, and students add
/// them, so either path may be the end of the other.
bool replaces(std::string_view supplied, std::string_view own);

}  // namespace warpgrade::source
