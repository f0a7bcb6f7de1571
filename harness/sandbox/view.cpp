#include "sandbox/view.h"

#include <dlfcn.h>

#include <algorithm>
#include <mutex>
#include <set>

#include "base/installation.h"
#include "sandbox/environment.h"

namespace warpgrade::sandbox {
namespace {

// Not all of /usr: people keep courses in /usr/src, /usr/share and /usr/local.
constexpr auto kSystemPaths = std::to_array<const char*>({
    "/bin",
    "/lib",
    "/lib64",
    "/usr/bin",
    "/usr/lib",
    "/usr/lib64",
    "/usr/local/bin",
    "/usr/local/lib",
    "/usr/local/lib64",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/etc/os-release",
    "/sys/devices/system",
});

// An OpenCL driver compiles while the program runs, so it needs these too.
constexpr auto kToolchainPaths = std::to_array<const char*>({
    "/usr/include",
    "/usr/libexec",
    "/usr/local/cuda",
    "/usr/local/include",
    "/usr/share/pocl",
    "/etc/OpenCL",
    "/etc/nvcc.profile",
});

constexpr auto kGpuPaths = std::to_array<const char*>({"/sys", "/usr/local/nvidia", "/run/nvidia"});

bool is_gpu_device(const std::string& name) {
  return name.starts_with("nvidia") || name == "dri" || name == "kfd" || name == "dxg";
}

bool is_inside(const fs::path& path, const fs::path& folder) {
  const auto [rest_of_folder, rest] = std::ranges::mismatch(folder, path);
  return rest_of_folder == folder.end() && rest != path.end();
}

void raise_access(View& view, const fs::path& path, Access access) {
  Access& current = view.try_emplace(path, access).first->second;
  current = std::max(current, access);
}

/// Walks `path` from the folder `at` as the kernel would, noting the way. Empty if it leads
/// nowhere.
fs::path follow_path(View& view, fs::path at, const fs::path& path, int links_left = 16) {
  for (const fs::path& part : path) {
    if (part.empty() || part == ".") continue;
    if (part == "..") {
      if (at.has_relative_path()) raise_access(view, at, Access::passage);
      at = at.parent_path();
      continue;
    }
    at /= part;
    std::error_code error;
    const fs::file_status status = fs::symlink_status(at, error);
    if (!fs::exists(status)) return {};
    if (!fs::is_symlink(status)) continue;
    if (links_left == 0) return {};
    raise_access(view, at, Access::passage);
    at = follow_path(view, at.parent_path(), fs::read_symlink(at, error), links_left - 1);
    if (at.empty()) return {};
  }
  return at;
}

void grant(View& view, const fs::path& path, Access access) {
  if (path.empty()) return;
  const fs::path real = follow_path(view, "/", fs::absolute(path));
  if (!real.empty()) raise_access(view, real, access);
}

class HiddenPaths {
 public:
  HiddenPaths(std::initializer_list<fs::path> paths) {
    for (const fs::path& path : paths) add(path);
  }

  void add(const fs::path& path) {
    if (path.empty()) return;
    std::error_code error;
    fs::path real = fs::weakly_canonical(fs::absolute(path), error);
    if (error) return;
    if (!real.has_filename()) real = real.parent_path();
    const std::scoped_lock lock(mutex_);
    paths_.insert(std::move(real));
  }

  std::set<fs::path> all() const {
    const std::scoped_lock lock(mutex_);
    return paths_;
  }

 private:
  mutable std::mutex mutex_;
  std::set<fs::path> paths_;
};

HiddenPaths& hidden_paths() {
  std::error_code ignored;
  static HiddenPaths paths{share_dir(),
                           share_dir() / "labs",
                           share_dir() / "datasets",
                           share_dir() / "expected",
                           cache_dir(),
                           variable("HOME"),
                           fs::current_path(ignored),
                           fs::temp_directory_path(ignored)};
  return paths;
}

HiddenPaths& named_paths() {
  static HiddenPaths paths{};
  return paths;
}

/// Our libraries need the C++ library that they were built with, which may be a conda prefix's.
fs::path cxx_library_folder() {
  Dl_info library{};
  if (::dladdr(::dlsym(RTLD_DEFAULT, "__cxa_begin_catch"), &library) == 0) return {};
  const fs::path file = library.dli_fname;
  return file.filename().string().starts_with("lib") ? file.parent_path() : fs::path();
}

View system_view() {
  View view;
  for (const char* path : kSystemPaths) grant(view, path, Access::read);
  for (const fs::path& path : inherited_library_folders()) grant(view, path, Access::read);
  grant(view, lib_dir(), Access::read);
  grant(view, cxx_library_folder(), Access::read);
  return view;
}

View with_toolchains(View view) {
  for (const char* path : kToolchainPaths) grant(view, path, Access::read);
  return view;
}

void grant_gpu(View& view) {
  for (const char* path : kGpuPaths) grant(view, path, Access::read);
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator("/dev", ignored)) {
    if (is_gpu_device(entry.path().filename())) grant(view, entry.path(), Access::device);
  }
}

/// Drops the entries that change nothing. Nothing inside a writable folder can be held back.
View without_redundant(const View& view) {
  View kept;
  std::vector<View::const_iterator> above;
  for (auto entry = view.begin(); entry != view.end(); ++entry) {
    const auto& [path, access] = *entry;
    while (!above.empty() && !is_inside(path, above.back()->first)) above.pop_back();
    const Access inherited = above.empty() ? Access::hidden : above.back()->second;
    std::error_code ignored;
    const bool hides = access == Access::hidden && inherited == Access::read;
    if (hides ? !fs::exists(path, ignored) : access <= inherited) continue;
    kept.insert(*entry);
    if (access != Access::passage) above.push_back(entry);
  }
  return kept;
}

void add_unless_hidden(const View& view, const fs::path& path, std::vector<std::string>& paths) {
  bool holds_hidden = false;
  for (const auto& [other, access] : view) {
    if (access != Access::hidden) continue;
    if (other == path) return;
    holds_hidden = holds_hidden || is_inside(other, path);
  }
  if (!holds_hidden) {
    paths.push_back(path);
    return;
  }
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(path, ignored)) {
    if (!entry.is_symlink(ignored)) add_unless_hidden(view, entry.path(), paths);
  }
}

}  // namespace

void hide(const fs::path& path) {
  hidden_paths().add(path);
  named_paths().add(path);
}

std::vector<fs::path> paths_hidden_by_name() {
  const std::set<fs::path> paths = named_paths().all();
  return {paths.begin(), paths.end()};
}

const std::vector<fs::path>& inherited_library_folders() {
  static const std::vector<fs::path> folders = [] {
    std::vector<fs::path> found = search_path("LD_LIBRARY_PATH");
    const std::set<fs::path> hidden = hidden_paths().all();
    std::erase_if(found, [&](const fs::path& folder) {
      std::error_code error;
      const fs::path real = fs::canonical(folder, error);
      return error || !real.has_relative_path() || hidden.contains(real);
    });
    return found;
  }();
  return folders;
}

View view_for(const Command& command, const fs::path& program) {
  static const View system = system_view();
  static const View system_and_toolchains = with_toolchains(system);
  View view = command.toolchains ? system_and_toolchains : system;
  if (command.gpu) grant_gpu(view);
  grant(view, program, Access::read);
  for (const fs::path& path : command.readable) grant(view, path, Access::read);
  grant(view, command.folder, Access::write);
  for (const fs::path& path : command.writable) grant(view, path, Access::write);
  for (const fs::path& path : hidden_paths().all()) {
    Access& access = view.try_emplace(path, Access::hidden).first->second;
    if (access == Access::passage) access = Access::hidden;
  }
  return without_redundant(view);
}

std::vector<std::string> readable_without_hidden(const View& view) {
  std::vector<std::string> paths;
  for (const auto& [path, access] : view) {
    if (access == Access::read) add_unless_hidden(view, path, paths);
  }
  return paths;
}

}  // namespace warpgrade::sandbox
