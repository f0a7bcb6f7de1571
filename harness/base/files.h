#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace warpgrade {

namespace fs = std::filesystem;

/// Throws GraderFailure, naming the file and the cause.
std::string read_file(const fs::path& path);

/// Creates missing folders, and replaces the file in one step: a reader, or a run that is killed,
/// never sees half of it. It keeps its owner and mode, or takes those of `access_of`. Throws
/// GraderFailure. Where a person's file might lie, use store/output.h instead.
void write_file(const fs::path& path, std::string_view contents, const fs::path& access_of = {});

/// The same, for a private file. Private means its owner's alone, but in a folder that passes its
/// group on and lets it write, the group's too.
void write_private_file(const fs::path& path, std::string_view contents);

/// Begins the name of a file that is being written, which a killed run may leave.
inline constexpr std::string_view kDraftFilePrefix = ".warpgrade-draft-";

/// A pipe, a device or one of our descriptors, where writing replaces nothing.
bool is_stream(const fs::path& path);

/// Creates a private folder, or closes one that exists.
void make_private_folder(const fs::path& folder);

/// A private folder that is removed with the object, or else once the process has been killed.
class TempDir {
 public:
  TempDir();
  /// Only the object removes this one.
  explicit TempDir(const fs::path& parent);
  ~TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

/// An exclusive lock, across threads and processes, that ends with the object or its process.
class FileLock {
 public:
  explicit FileLock(const fs::path& path);
  ~FileLock();
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;

 private:
  int descriptor_;
};

}  // namespace warpgrade
