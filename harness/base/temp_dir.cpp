// A process keeps its temporary folders inside one folder of its own. A killed process cannot
// remove that, so a shell waits beside it to do so. If the shell is killed too, the next process to
// start finds the folder unlocked and removes it.

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>

#include "base/error.h"
#include "base/files.h"

namespace warpgrade {
namespace {

/// A program may leave folders that even their owner cannot enter.
void make_removable(const fs::path& folder) {
  std::error_code ignored;
  fs::permissions(folder, fs::perms::owner_all, fs::perm_options::add, ignored);
  for (fs::directory_iterator entry(folder, ignored), end; entry != end; entry.increment(ignored)) {
    if (fs::is_directory(entry->symlink_status(ignored))) make_removable(entry->path());
  }
}

void remove_folder(const fs::path& folder) {
  std::error_code error;
  fs::remove_all(folder, error);
  if (!error) return;
  make_removable(folder);
  fs::remove_all(folder, error);
}

fs::path make_unique_folder(const fs::path& parent, std::string_view prefix) {
  std::error_code ignored;
  fs::create_directories(parent, ignored);
  std::string pattern = parent / fmt::format("{}XXXXXX", prefix);
  if (::mkdtemp(pattern.data()) != nullptr) return pattern;
  throw GraderFailure(
      fmt::format("cannot create a folder in {}: {}", parent.string(), std::strerror(errno)));
}

int open_real_folder(const fs::path& path) {
  return ::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

/// Programs are built and run there, which some machines' /tmp forbids.
fs::path temporary_parent() {
  fs::path parent = fs::absolute(fs::temp_directory_path());
  struct statvfs disk{};
  if (::statvfs(parent.c_str(), &disk) != 0 || (disk.f_flag & ST_NOEXEC) == 0) return parent;
  const char* home = std::getenv("HOME");
  return home != nullptr && *home == '/' ? fs::path(home) / ".cache/warpgrade-tmp" : "/var/tmp";
}

class ProcessFolder {
 public:
  ProcessFolder() {
    const fs::path parent = temporary_parent();
    // On a shared disk, another machine's locks may not show.
    std::array<char, 64> host{};
    ::gethostname(host.data(), host.size() - 1);
    const std::string prefix = fmt::format("warpgrade-run-{}.", host.data());
    remove_abandoned(parent, prefix);
    // Until it is locked, another process may take it for abandoned.
    for (std::error_code ignored; !fs::exists(path_, ignored);) {
      if (lock_ >= 0) ::close(lock_);
      path_ = make_unique_folder(parent, prefix);
      lock_ = open_real_folder(path_);
      ::flock(lock_, LOCK_SH);
    }
    ::fchmod(lock_, 0711);  // a program may run as another user
    start_cleaner();
  }

  ~ProcessFolder() {
    if (::getpid() != owner_) return;
    remove_folder(path_);
    if (cleaner_ > 0 && ::waitpid(cleaner_, nullptr, WNOHANG) == 0) {
      ::kill(cleaner_, SIGKILL);
      ::waitpid(cleaner_, nullptr, 0);
    }
  }

  ProcessFolder(const ProcessFolder&) = delete;
  ProcessFolder& operator=(const ProcessFolder&) = delete;

  const fs::path& path() const { return path_; }

 private:
  static void remove_abandoned(const fs::path& parent, const std::string& prefix) {
    std::error_code ignored;
    for (fs::directory_iterator entry(parent, ignored), end; entry != end;
         entry.increment(ignored)) {
      const std::string name = entry->path().filename();
      if (!name.starts_with(prefix) || name.size() != prefix.size() + 6) continue;
      const int folder = open_real_folder(entry->path());
      if (folder < 0) continue;
      struct stat status{};
      if (::fstat(folder, &status) == 0 && status.st_uid == ::geteuid() &&
          ::flock(folder, LOCK_EX | LOCK_NB) == 0) {
        remove_folder(entry->path());
      }
      ::close(folder);
    }
  }

  /// It reads a pipe that we keep open for life. Our programs may outlast us by a moment.
  void start_cleaner() {
    constexpr const char* kScript =
        R"(read -r _; rm -rf "$1" || { sleep 1; chmod -R u+rwx "$1"; rm -rf "$1"; })";
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) return;
    posix_spawn_file_actions_t files;
    ::posix_spawn_file_actions_init(&files);
    ::posix_spawn_file_actions_adddup2(&files, ends[0], STDIN_FILENO);
    ::posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    ::posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
    posix_spawnattr_t attributes;
    ::posix_spawnattr_init(&attributes);
    ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);  // out of Ctrl-C's reach
    std::array<const char*, 6> words{"sh", "-c", kScript, "warpgrade-cleaner", path_.c_str()};
    if (::posix_spawn(&cleaner_, "/bin/sh", &files, &attributes, const_cast<char**>(words.data()),
                      environ) != 0) {
      cleaner_ = 0;
    }
    ::posix_spawnattr_destroy(&attributes);
    ::posix_spawn_file_actions_destroy(&files);
    ::close(ends[0]);
  }

  fs::path path_;
  int lock_ = -1;
  pid_t owner_ = ::getpid();
  pid_t cleaner_ = 0;
};

const fs::path& process_folder() {
  static const ProcessFolder folder;
  return folder.path();
}

}  // namespace

TempDir::TempDir() : path_(make_unique_folder(process_folder(), "")) {}

TempDir::TempDir(const fs::path& parent) : path_(make_unique_folder(parent, "warpgrade-")) {}

TempDir::~TempDir() { remove_folder(path_); }

}  // namespace warpgrade
