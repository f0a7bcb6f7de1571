#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace warpgrade {

namespace fs = std::filesystem;

/// Throws GraderFailure, naming the file and the cause.
std::string read_file(const fs::path& path);

/// Creates missing folders, and replaces the file in one step: a reader, or a run that is killed,
/// never sees half of it. Throws GraderFailure.
void write_file(const fs::path& path, std::string_view contents);

/// A private folder that is removed with the object.
class TempDir {
 public:
  explicit TempDir(const fs::path& parent = fs::temp_directory_path());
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
