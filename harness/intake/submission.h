#pragma once

// One student's work, from whatever they handed in to the files that get compiled.

#include <cstdint>
#include <string>
#include <vector>

#include "base/files.h"
#include "intake/build_commands.h"
#include "source/project.h"

namespace warpgrade::intake {

/// For one student, counted over everything they sent, archives within archives included.
struct Limits {
  uint64_t unpacked_bytes = uint64_t{512} << 20;
  uint64_t source_bytes = uint64_t{16} << 20;  ///< all source files together
  uint64_t entries = 10'000;
  int nested_archives = 4;
};

/// What a lab asks for.
struct Wanted {
  source::Assignment assignment;
  /// The lab's name and aliases, to find its folder in a clone that holds several labs.
  std::vector<std::string> lab_names;
  /// The program is the user's own, so its includes may lead out of its folder.
  bool is_own_work = false;
  /// Where else its headers may lie, as -I says.
  std::vector<fs::path> header_folders;
};

/// Whether the lab supplies a file that takes the place of this one.
bool is_supplied(const Wanted& wanted, std::string_view name);

enum class Problem {
  none,
  no_source,  ///< the student's fault: a zero that says so
  ambiguous,  ///< several files could each be the program: ungraded
  refused,    ///< unreadable, past a limit, or with a path that leaves its folder: ungraded
};

struct Submission {
  /// The program, the files that it includes or links with, and OpenCL kernels. Sorted by name.
  /// Names are valid UTF-8, and leave their folder only for Wanted::is_own_work.
  std::vector<source::SourceFile> files;
  source::Project project;
  std::string program;  ///< the file with the entry function; empty if none seems to have it
  /// The folder on disk that the names are relative to. Empty if they came from an archive.
  fs::path root;
  /// Choices that a person may want to check, such as a file that was left out.
  std::vector<std::string> notes;
  Problem problem = Problem::none;
  std::string explanation;  ///< of the problem, naming the files
  /// If set, a failure to compile may not be the student's: they are ungraded for this reason.
  std::string doubt;
};

/// Reads source files, folders and archives as one submission. Source files that are named here
/// are all kept, with the files beside them that they include.
/// Throws UsageError if a path does not exist.
Submission read_submission(const std::vector<fs::path>& paths, const Wanted& wanted,
                           const Limits& limits = {});

/// The program that the build of the project in `folder` would make. `Problem::no_source` if it
/// would make none.
Submission read_project(const fs::path& folder, const BuildInputs& inputs, Wanted wanted);

/// The source files that lie directly in a folder, as one submission. `Problem::no_source` if no
/// program is among them. Folders and archives in it are not opened.
Submission read_loose_sources(const fs::path& folder, const Wanted& wanted);

}  // namespace warpgrade::intake
