#pragma once

// A stand-in for a person's folder, in which a stranger's program can read, create and overwrite as
// it likes. Afterwards the folder gets the new files, and loses nothing.
//
// The nearest small files are copies. All else is a link to the original, which the sandbox keeps
// read-only. The stand-in repeats the folder's whole path, so that "../data" can be linked too.

#include <map>
#include <string>
#include <vector>

#include "base/files.h"

namespace warpgrade::store {

class WorkingCopy {
 public:
  /// `outside` are absolute paths that are to be found from the copy as they are from the folder.
  WorkingCopy(const fs::path& folder, const std::vector<fs::path>& outside);

  const fs::path& root() const { return root_.path(); }  ///< what the program must be able to write
  const fs::path& path() const { return path_; }

  /// A program's argument, with its paths into the folder leading into the copy.
  std::string redirect(std::string argument) const;

  /// Saves what the program wrote. A file that exists is replaced only if an earlier program made
  /// it and nobody has changed it; else the program's version becomes NAME.new. Returns remarks.
  std::vector<std::string> save() const;

 private:
  bool is_safe_place(const fs::path& name) const;

  fs::path folder_;
  TempDir root_;
  fs::path path_;
  std::map<fs::path, std::string> copied_;  ///< each name's hash
};

}  // namespace warpgrade::store
