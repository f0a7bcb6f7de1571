#pragma once

// Private to this module: the parts of lab.yaml. Each function fills in its part of the lab, and
// may rely on the parts declared above it.

#include <set>

#include "lab/lab.h"
#include "lab/spec_node.h"

namespace warpgrade::lab {

/// Reads names, and refuses one that it has read before.
class UniqueNames {
 public:
  std::string read(const SpecNode& node);

 private:
  std::set<std::string> seen_;
};

/// The existing file or folder that `node` names, starting from `folder`.
fs::path existing_path(const SpecNode& node, const fs::path& folder);

/// A folder's entries in order of name, without hidden files and editors' backups.
std::vector<fs::path> entries_of(const fs::path& folder);

// spec_project.cpp
void read_assignment(const SpecNode& root, Lab& lab);
/// Adds what `parent` has under `set`.
void read_settings(const SpecNode& parent, Case& test);

// spec_running.cpp
std::vector<Output> read_outputs(const SpecNode& list, const Lab& lab);
/// One of `cases` or `speed`, on top of the `params` and limits of the whole lab.
Case read_case(const SpecNode& node, const SpecNode& root, const Lab& lab, UniqueNames& names);
void read_running(const SpecNode& root, Lab& lab);

// spec_scoring.cpp
void read_scoring(const SpecNode& root, Lab& lab);

// spec_course.cpp
void read_course(const SpecNode& root, Lab& lab);

}  // namespace warpgrade::lab
