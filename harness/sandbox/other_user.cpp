#include "sandbox/other_user.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>

#include "base/error.h"
#include "base/installation.h"
#include "sandbox/view.h"

namespace warpgrade::sandbox {
namespace {

bool has_any(const fs::path& path, fs::perms wanted) {
  std::error_code error;
  const fs::perms held = fs::status(path, error).permissions();
  return !error && (held & wanted) != fs::perms::none;
}

bool is_open_to_others(const fs::path& path) {
  std::error_code error;
  fs::path at = fs::canonical(path, error);
  if (error || !has_any(at, fs::perms::others_all)) return false;
  while (at.has_relative_path()) {
    at = at.parent_path();
    if (!has_any(at, fs::perms::others_exec)) return false;
  }
  return true;
}

void open_to_others(const fs::path& path, bool writable) {
  std::error_code ignored;
  const fs::file_status status = fs::symlink_status(path, ignored);
  if (!fs::is_directory(status) && !fs::is_regular_file(status)) return;
  fs::perms more = fs::perms::others_read | (writable ? fs::perms::others_write : fs::perms::none);
  if (has_any(path, fs::perms::owner_exec)) more |= fs::perms::others_exec;
  fs::permissions(path, more, fs::perm_options::add | fs::perm_options::nofollow, ignored);
  for (const fs::directory_entry& entry : fs::directory_iterator(path, ignored)) {
    open_to_others(entry.path(), writable);
  }
}

void grant_to_others(const fs::path& path, const fs::path& temporary, bool writable) {
  std::error_code ignored;
  if (!fs::exists(path, ignored)) return;
  if (std::ranges::mismatch(temporary, path).in1 == temporary.end()) {
    open_to_others(path, writable);
    for (fs::path above = path.parent_path(); above != temporary && above.has_relative_path();
         above = above.parent_path()) {
      fs::permissions(above, fs::perms::others_exec, fs::perm_options::add, ignored);
    }
  }
  // Else the program would fail, and be blamed.
  if (is_open_to_others(path)) return;
  throw GraderFailure(
      fmt::format("a program that runs as another user cannot reach {}", path.string()));
}

}  // namespace

unsigned prepare_other_user(const Command& command, const fs::path& program,
                            const fs::path& scratch) {
  if (::geteuid() != 0) throw GraderFailure("only root can run a program as another user");
  for (const fs::path& secret : paths_hidden_by_name()) {
    if (!is_open_to_others(secret)) continue;
    throw GraderFailure(fmt::format(
        "a program that runs as another user could read {0}: chmod o= {0}", secret.string()));
  }
  const fs::path temporary = scratch.parent_path();
  for (const fs::path& path : {program, lib_dir()}) grant_to_others(path, temporary, false);
  for (const fs::path& path : command.readable) grant_to_others(path, temporary, false);
  for (const fs::path& path : command.writable) grant_to_others(path, temporary, true);
  for (const fs::path& path : {command.folder, scratch}) grant_to_others(path, temporary, true);
  static std::atomic<unsigned> serial = ::getpid() * 64;
  return kFirstSpareUser + serial++ % kSpareUsers;
}

}  // namespace warpgrade::sandbox
