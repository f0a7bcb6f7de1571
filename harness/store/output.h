#pragma once

// Writing where people keep their own files. We write only over what we wrote and nobody has
// changed since, and never over an input.

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "store/ledger.h"

namespace warpgrade::store {

/// Within an output folder: the ledger, the seed, stored evidence and Slurm's logs.
inline constexpr std::string_view kWorkFolder = ".warpgrade";

/// Creates that folder in `out`, closed to other users.
fs::path work_folder(const fs::path& out);

/// From now on this process replaces, moves and removes that file under none of its names.
void protect_input(const fs::path& file);

/// A folder of reports, which are added and then written together. It is locked while this lives,
/// so what is read from it meanwhile stays current. One process must not open a folder twice.
class OutputFolder {
 public:
  /// Creates the folder. Throws GraderFailure.
  explicit OutputFolder(fs::path folder);

  const fs::path& path() const { return folder_; }

  /// Whether the file is just as we wrote it.
  bool is_ours(const std::string& name) const;
  /// Whether we wrote a file of that name, whatever has become of it.
  bool was_written(const std::string& name) const;

  /// If somebody else's file has that name, or ours was edited, it stays and this becomes NAME.new.
  void add(const std::string& name, std::string contents);

  /// For a file that later commands read by its name: what is in the way moves to earlier/. If we
  /// know nothing of that one, nothing tells our reports from edited ones, so they all move.
  void add_record(const std::string& name, std::string contents);

  /// Unless it is added too, our file of that name moves to earlier/, where nobody takes it for
  /// new.
  void retire(const std::string& name) { retired_.push_back(name); }

  /// Of the files below this folder that were not added, ours are removed and the others are named.
  void remove_stale(const std::string& subfolder) { pruned_.push_back(subfolder); }

  /// Overrides that: they are all left, and named.
  void keep_stale() { keep_stale_ = true; }

  struct Outcome {
    std::vector<std::string> warnings;  ///< what was kept or moved
    std::vector<std::string> failures;

    /// Throws GraderFailure with them all.
    void throw_if_failed() const;
  };

  /// A file that cannot be written stops no other.
  [[nodiscard]] Outcome commit();

 private:
  struct File {
    std::string contents;
    bool is_record = false;
  };
  class Commit;

  fs::path folder_;
  FileLock lock_;
  Ledger ledger_;
  std::map<std::string, File> files_;
  std::vector<std::string> pruned_;
  std::vector<std::string> retired_;
  bool keep_stale_ = false;
};

/// One file that the user named, as with `--json FILE`.
class OutputFile {
 public:
  /// Whether contents are of the kind that is to be written, such as an earlier result.
  using SameKind = std::function<bool(std::string_view)>;

  /// Throws UsageError, which names `option`, if the path is a folder, an input, a report of an
  /// OutputFolder, or a file that is neither ours, empty, nor of the same kind.
  OutputFile(fs::path path, std::string_view option, const SameKind& same_kind = {});

  /// A file of the same kind that may hold somebody's changes is first renamed to NAME.old, and a
  /// warning is returned. With `has_secrets`, a new file is closed to others. Throws GraderFailure.
  [[nodiscard]] std::optional<std::string> write(std::string_view contents,
                                                 bool has_secrets = false) const;

 private:
  fs::path path_;
};

}  // namespace warpgrade::store
