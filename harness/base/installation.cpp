#include "base/installation.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "base/error.h"

namespace warpgrade {
namespace {

fs::path installation_root() {
  const fs::path folder = executable_path().parent_path();
  return fs::exists(folder / "share/warpgrade") ? folder : folder.parent_path();
}

fs::path path_from_environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr || *value == '\0' ? fs::path() : fs::absolute(value);
}

bool make_writable_folder(const fs::path& folder) {
  std::error_code ignored;
  fs::create_directories(folder, ignored);
  if (::access(folder.c_str(), W_OK) == 0) return true;
  // Somebody may be deleting it just now.
  return errno == ENOENT && ::access(folder.parent_path().c_str(), W_OK) == 0;
}

}  // namespace

std::string_view version() { return WARPGRADE_VERSION; }

fs::path executable_path() {
  static const fs::path path = fs::read_symlink("/proc/self/exe");
  return path;
}

fs::path lib_dir() { return installation_root() / "lib/warpgrade"; }

fs::path share_dir() { return installation_root() / "share/warpgrade"; }

fs::path cache_dir() {
  if (fs::path chosen = path_from_environment("WARPGRADE_CACHE"); !chosen.empty()) {
    if (make_writable_folder(chosen)) return chosen;
    throw UsageError(fmt::format("WARPGRADE_CACHE: cannot write to {}", chosen.string()));
  }
  fs::path parent = path_from_environment("XDG_CACHE_HOME");
  if (parent.empty()) parent = path_from_environment("HOME") / ".cache";
  if (parent.is_absolute() && make_writable_folder(parent / "warpgrade")) {
    return parent / "warpgrade";
  }
  // Containers often run with no home folder.
  static const TempDir for_this_run;
  return for_this_run.path();
}

fs::path cache_dir(std::string_view name) {
  fs::path folder = cache_dir() / name;
  struct stat status{};
  if (::stat(folder.c_str(), &status) == 0 && status.st_uid != ::geteuid()) {
    folder += fmt::format("-{}", ::geteuid());
  }
  try {
    make_private_folder(folder);
  } catch (const GraderFailure&) {
    return folder;  // where nothing will be found
  }
  return folder;
}

}  // namespace warpgrade
