#pragma once

// Turns a course's folder of wb datasets into a lab.
//
// import_layout finds the cases, import_clues reads the course's own scripts and sources,
// import_roles decides which files are inputs, and import_data reads and measures them. Nothing is
// written until all of that has succeeded.

#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "lab/lab.h"

namespace warpgrade::author {

struct ImportRequest {
  fs::path course;
  std::string name;
  fs::path root;  ///< gets labs/NAME, datasets/NAME and expected/NAME

  // Each of these replaces what would be inferred.
  std::vector<std::string> inputs;
  std::string expected;
  std::optional<lab::DataType> type;
  std::optional<double> absolute;
  std::optional<double> relative;
};

/// One decision, and what it rests on.
struct Inference {
  std::string subject;
  std::string value;
  std::string reason;
};

struct ImportReport {
  fs::path spec;
  std::vector<Inference> inferences;
  std::vector<std::string> warnings;  ///< cases and files that were left out or mended
};

/// Throws UsageError, naming the flag to give, where the folder does not tell enough. Never
/// replaces an existing lab.
ImportReport import_course(const ImportRequest& request);

}  // namespace warpgrade::author
