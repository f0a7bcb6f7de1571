#include "base/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstring>

#include "base/error.h"

namespace warpgrade {
namespace {

[[noreturn]] void fail_on_file(std::string_view action, const fs::path& path, int error) {
  throw GraderFailure(fmt::format("cannot {} {}: {}", action, path.string(), std::strerror(error)));
}

void create_parents(const fs::path& path) {
  std::error_code error;
  if (path.has_parent_path()) fs::create_directories(path.parent_path(), error);
  if (error) fail_on_file("create", path.parent_path(), error.value());
}

/// Returns 0, or the error number.
int write_and_close(int descriptor, std::string_view contents) {
  int error = 0;
  while (!contents.empty() && error == 0) {
    const ssize_t count = ::write(descriptor, contents.data(), contents.size());
    if (count >= 0) {
      contents.remove_prefix(count);
    } else if (errno != EINTR) {
      error = errno;
    }
  }
  if (::close(descriptor) != 0 && error == 0) error = errno;
  return error;
}

/// A program may leave folders that even their owner cannot enter.
void make_removable(const fs::path& folder) {
  std::error_code ignored;
  fs::permissions(folder, fs::perms::owner_all, fs::perm_options::add, ignored);
  for (fs::directory_iterator entry(folder, ignored), end; entry != end; entry.increment(ignored)) {
    if (fs::is_directory(entry->symlink_status(ignored))) make_removable(entry->path());
  }
}

}  // namespace

std::string read_file(const fs::path& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) fail_on_file("read", path, errno);
  std::string contents;
  std::array<char, 1 << 16> chunk;
  ssize_t count = 0;
  while ((count = ::read(descriptor, chunk.data(), chunk.size())) != 0) {
    if (count < 0 && errno != EINTR) break;
    if (count > 0) contents.append(chunk.data(), count);
  }
  const int error = errno;
  ::close(descriptor);
  if (count < 0) fail_on_file("read", path, error);
  return contents;
}

void write_file(const fs::path& path, std::string_view contents) {
  static std::atomic<unsigned> serial;
  create_parents(path);
  // Renaming over /dev/stdout, a pipe or a link would replace it instead of writing to it.
  std::error_code ignored;
  const fs::file_status status = fs::symlink_status(path, ignored);
  const bool in_place = fs::exists(status) && !fs::is_regular_file(status);
  const fs::path draft =
      in_place ? path : path.parent_path() / fmt::format(".draft-{}-{}", ::getpid(), serial++);
  const int descriptor = ::open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (descriptor < 0) fail_on_file("write", path, errno);
  int error = write_and_close(descriptor, contents);
  if (!in_place && error == 0 && ::rename(draft.c_str(), path.c_str()) != 0) error = errno;
  if (error == 0) return;
  if (!in_place) ::unlink(draft.c_str());
  fail_on_file("write", path, error);
}

TempDir::TempDir(const fs::path& parent) {
  std::string pattern = (parent / "warpgrade-XXXXXX").string();
  create_parents(pattern);
  if (::mkdtemp(pattern.data()) == nullptr) fail_on_file("create a folder in", parent, errno);
  path_ = pattern;
}

TempDir::~TempDir() {
  std::error_code error;
  fs::remove_all(path_, error);
  if (!error) return;
  make_removable(path_);
  fs::remove_all(path_, error);
}

FileLock::FileLock(const fs::path& path) {
  create_parents(path);
  descriptor_ = ::open(path.c_str(), O_RDONLY | O_CREAT | O_CLOEXEC, 0666);
  if (descriptor_ < 0) fail_on_file("lock", path, errno);
  while (::flock(descriptor_, LOCK_EX) != 0) {
    const int error = errno;
    if (error == EINTR) continue;
    ::close(descriptor_);
    fail_on_file("lock", path, error);
  }
}

FileLock::~FileLock() {
  // A child forked meanwhile shares the descriptor, so closing alone may not release the lock.
  ::flock(descriptor_, LOCK_UN);
  ::close(descriptor_);
}

}  // namespace warpgrade
