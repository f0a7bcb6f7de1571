#include "base/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <random>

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

/// A folder that passes its group on, and lets it write, is one that a course's staff share.
bool is_shared_by_staff(const fs::path& folder) {
  struct stat status{};
  return ::stat(folder.c_str(), &status) == 0 &&
         (status.st_mode & (S_ISGID | S_IWGRP | S_IWOTH)) == (S_ISGID | S_IWGRP);
}

/// So that replacing a file opens it to nobody new.
void copy_access(const fs::path& from, int descriptor) {
  struct stat status{};
  if (::stat(from.c_str(), &status) != 0) return;
  if (::fchown(descriptor, status.st_uid, status.st_gid) != 0 &&
      ::fchown(descriptor, -1, status.st_gid) != 0) {
    status.st_mode &= ~S_IRWXG;  // those rights were another group's
  }
  constexpr const char* kAccessList = "system.posix_acl_access";
  std::array<char, 4096> list;
  const ssize_t size = ::getxattr(from.c_str(), kAccessList, list.data(), list.size());
  if (size > 0) {
    ::fsetxattr(descriptor, kAccessList, list.data(), size, 0);
  } else {
    ::fremovexattr(descriptor, kAccessList);
  }
  ::fchmod(descriptor, status.st_mode & ACCESSPERMS);
}

/// A new file has `mode`, less the umask, or else the access of `model` where that exists.
void replace_file(const fs::path& path, std::string_view contents, mode_t mode,
                  const fs::path& model) {
  create_parents(path);
  // Machines that share a folder may have the same process ids.
  std::random_device random;
  const fs::path draft =
      path.parent_path() / fmt::format("{}{:08x}{:08x}", kDraftFilePrefix, random(), random());
  const bool has_model = ::access(model.c_str(), F_OK) == 0;
  const int descriptor =
      ::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, has_model ? 0600 : mode);
  if (descriptor < 0) fail_on_file("write", path, errno);
  if (has_model) copy_access(model, descriptor);
  int error = write_and_close(descriptor, contents);
  if (error == 0 && ::rename(draft.c_str(), path.c_str()) != 0) error = errno;
  if (error == 0) return;
  ::unlink(draft.c_str());
  fail_on_file("write", path, error);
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

void write_file(const fs::path& path, std::string_view contents, const fs::path& access_of) {
  std::error_code ignored;
  const fs::file_status status = fs::symlink_status(path, ignored);
  if (!fs::exists(status) || fs::is_regular_file(status)) {
    return replace_file(path, contents, 0666, access_of.empty() ? path : access_of);
  }
  // Renaming over /dev/stdout, a pipe or a link would replace it instead of writing to it.
  const int position = is_stream(path) ? O_APPEND : O_TRUNC;
  const int descriptor = ::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | position, 0666);
  const int error = descriptor < 0 ? errno : write_and_close(descriptor, contents);
  if (error != 0) fail_on_file("write", path, error);
}

void write_private_file(const fs::path& path, std::string_view contents) {
  replace_file(path, contents, is_shared_by_staff(path.parent_path()) ? 0660 : 0600, {});
}

bool is_stream(const fs::path& path) {
  std::error_code ignored;
  const fs::path folder = path.parent_path();
  return fs::is_other(path, ignored) || folder == "/dev" || folder == "/dev/fd" ||
         folder == "/proc/self/fd";
}

void make_private_folder(const fs::path& folder) {
  create_parents(folder);
  const mode_t mode =
      is_shared_by_staff(fs::absolute(folder).parent_path()) ? S_ISGID | 0770 : 0700;
  if (::mkdir(folder.c_str(), mode) != 0 && errno != EEXIST) fail_on_file("create", folder, errno);
  struct stat status{};
  if (::stat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) &&
      (status.st_mode & ~mode & ACCESSPERMS) != 0) {
    ::chmod(folder.c_str(), mode);
  }
}

FileLock::FileLock(const fs::path& path) {
  create_parents(path);
  descriptor_ = ::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  // NFS locks only a file that is open for writing, which another user's may not allow.
  if (descriptor_ < 0 && errno == EACCES) descriptor_ = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor_ < 0) fail_on_file("lock", path, errno);
  while (::flock(descriptor_, LOCK_EX) != 0) {
    const int error = errno;
    if (error == EINTR) continue;
    if (error == ENOSYS || error == ENOLCK) return;  // some clusters' file systems have no locks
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
