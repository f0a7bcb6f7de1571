#pragma once

// The steps of import_course.

#include <map>
#include <set>

#include "author/import.h"
#include "compare/digits.h"

namespace warpgrade::author::importing {

struct FoundCase {
  std::string name;
  /// By lower-case name, less any case number: "3input.raw" is under "input.raw".
  std::map<std::string, fs::path> files;
};

struct Layout {
  fs::path folder;
  std::vector<FoundCase> cases;
  std::string expected;  ///< the key of the expected file
};

Layout find_layout(const ImportRequest& request, ImportReport& report);

/// Every file under `folder`, sorted, without hidden files or copies of the wb library.
std::vector<fs::path> course_files(const fs::path& folder, int depth);

/// A command that runs a solution, from a script, a Makefile or a description.
struct RunCommand {
  fs::path script;
  std::vector<std::string> inputs;  ///< lower-case names without folders
  std::string type;                 ///< after -t
};

struct Clues {
  std::vector<RunCommand> commands;
  std::set<size_t> input_counts;  ///< how many inputs each program reads
  bool imports_integers = false;
  bool imports_floats = false;
  bool cuda = false;
  bool opencl = false;
  fs::path description;
};

/// Looks in the course folder and, if that is only a lab's data folder, in the lab's own.
Clues gather_clues(const fs::path& course);

/// The keys of the inputs, in the order that programs read them.
std::vector<std::string> choose_inputs(const ImportRequest& request, const Layout& layout,
                                       const Clues& clues, ImportReport& report);

/// A case whose files all read.
struct UsableCase {
  std::string name;
  std::vector<fs::path> inputs;
  std::map<fs::path, std::string> mended;  ///< contents to write in place of these files'
  fs::path expected;
  uint64_t work = 0;  ///< values or multiply-adds, roughly
};

struct Measured {
  std::vector<UsableCase> cases;
  std::vector<compare::Digits> inputs;
  compare::Digits expected;
  bool matrix = false;
  /// If every expected image is its input through a rising curve, as in equalisation: the most
  /// levels that one level of the input moves the output.
  std::optional<int> steepest_step = 0;
};

/// Leaves out, with a warning, each case that lacks a file or has a bad one.
Measured measure_cases(const Layout& layout, const std::vector<std::string>& inputs,
                       ImportReport& report);

}  // namespace warpgrade::author::importing
