#include "sandbox/folders.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include <cstring>

#include "base/error.h"
#include "sandbox/descriptor.h"
#include "sandbox/other_user.h"
#include "sandbox/plan.h"

namespace warpgrade::sandbox {
namespace {

constexpr int kMaxFolderDepth = 64;
/// A folder that is closed to us, or nested too deeply, could hold any number of files.
constexpr uint64_t kUncountable = uint64_t{1} << 32;

/// Calls `visit(folder, name, status, unlisted)` for everything below a folder until it returns
/// false. `unlisted` marks a folder that will not be entered.
template <class Visit>
bool walk_tree(Descriptor top, const Visit& visit, int depth_left = kMaxFolderDepth) {
  return for_each_entry(std::move(top), [&](int folder, const char* name) {
    struct stat status{};
    if (::fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) != 0) {
      return visit(folder, name, status, errno == EACCES);
    }
    if (!S_ISDIR(status.st_mode)) return visit(folder, name, status, false);
    Descriptor inner(::openat(folder, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    const bool unlisted = depth_left == 0 || (!inner && errno == EACCES);
    return visit(folder, name, status, unlisted) &&
           (unlisted || walk_tree(std::move(inner), visit, depth_left - 1));
  });
}

Descriptor open_folder(const fs::path& folder) {
  return Descriptor(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
}

void make_executable_if_program(int folder, const char* name, mode_t mode) {
  const Descriptor file(::openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  std::array<char, 4> magic{};
  if (::read(file.get(), magic.data(), magic.size()) == 4 &&
      std::string_view(magic.data(), magic.size()) == "\177ELF") {
    ::fchmod(file.get(), (mode & 0777) | (mode & 0444) >> 2);
  }
}

bool complains_of(const Outcome& outcome, int error) {
  const std::string_view words = std::strerror(error);
  return !outcome.succeeded() && (outcome.errors.find(words) != std::string::npos ||
                                  outcome.output.find(words) != std::string::npos);
}

/// Tries a small write, since a quota does not show in the free space.
bool quota_is_spent(const fs::path& folder, uint64_t bytes) {
  const Descriptor file(::open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600));
  return (!file || ::fallocate(file.get(), 0, 0, bytes) != 0) && errno == EDQUOT;
}

}  // namespace

WritableFolders::WritableFolders(std::vector<fs::path> folders, const Limits& limits)
    : folders_(std::move(folders)), limits_(limits), start_time_(::time(nullptr)) {
  if (limits_.files > 0 || limits_.disk_bytes > 0) at_start_ = measure({});
}

WritableFolders::Usage WritableFolders::measure(const Usage& enough) const {
  Usage usage;
  const auto count = [&](int, const char*, const struct stat& status, bool unlisted) {
    usage.files += unlisted ? kUncountable : 1;
    if (S_ISREG(status.st_mode)) usage.bytes += std::max(status.st_size, status.st_blocks * 512);
    return !over(usage.files, enough.files) && !over(usage.bytes, enough.bytes);
  };
  for (const fs::path& folder : folders_) walk_tree(open_folder(folder), count);
  return usage;
}

std::optional<End> WritableFolders::passed_limit() const {
  if (limits_.files == 0 && limits_.disk_bytes == 0) return std::nullopt;
  const Usage allowed{limits_.files > 0 ? at_start_.files + limits_.files : 0,
                      limits_.disk_bytes > 0 ? at_start_.bytes + limits_.disk_bytes : 0};
  const Usage usage = measure(allowed);
  if (over(usage.bytes, allowed.bytes)) return End::disk_limit;
  if (over(usage.files, allowed.files)) return End::file_limit;
  return std::nullopt;
}

void WritableFolders::check_room(const Outcome& outcome) const {
  constexpr uint64_t kNearlyFull = 64 << 10;
  // A compiler removes its half-written files, so the disk has some room again by now. Its
  // complaint alone proves nothing, since any program can print one.
  const uint64_t tight = limits_.disk_bytes > 0 ? limits_.disk_bytes : Limits().disk_bytes;
  for (const fs::path& folder : folders_) {
    struct statvfs disk{};
    if (::statvfs(folder.c_str(), &disk) != 0 || disk.f_blocks == 0) continue;
    if ((disk.f_flag & ST_RDONLY) != 0) continue;
    const uint64_t room =
        disk.f_files > 0 && disk.f_favail == 0 ? 0 : disk.f_bavail * disk.f_frsize;
    if (room < (complains_of(outcome, ENOSPC) ? tight : kNearlyFull)) {
      throw GraderFailure(fmt::format("the disk that holds {} is full", folder.string()));
    }
    if (!outcome.succeeded() &&
        quota_is_spent(folder, complains_of(outcome, EDQUOT) ? tight : kNearlyFull)) {
      throw GraderFailure(fmt::format("the disk quota for {} is used up", folder.string()));
    }
  }
}

void WritableFolders::hand_back() const {
  const bool root = ::geteuid() == 0;
  // `grade run` may be started in a folder of any size.
  uint64_t entries_left = 20'000;
  const auto repair = [&](int folder, const char* name, const struct stat& status, bool) {
    if (status.st_ctime >= start_time_) {
      if (root &&
          (status.st_uid == kUnprivilegedId || status.st_uid - kFirstSpareUser < kSpareUsers)) {
        [[maybe_unused]] const int ignored =
            ::fchownat(folder, name, 0, ::getegid(), AT_SYMLINK_NOFOLLOW);
      }
      if (S_ISREG(status.st_mode) && (status.st_mode & S_IXUSR) == 0) {
        make_executable_if_program(folder, name, status.st_mode);
      }
    }
    return --entries_left > 0;
  };
  for (const fs::path& folder : folders_) {
    if (!walk_tree(open_folder(folder), repair)) return;
  }
}

}  // namespace warpgrade::sandbox
