#include "sandbox/launcher.h"

#include <fmt/core.h>
#include <unistd.h>

#include "base/error.h"
#include "base/installation.h"
#include "sandbox/environment.h"
#include "sandbox/filter.h"
#include "sandbox/other_user.h"
#include "sandbox/view.h"

namespace warpgrade::sandbox {
namespace {

// Under Landlock, what stands in for a private /proc and /dev. Other processes' folders in /proc
// stay closed, since a command line can hold a secret seed.
constexpr auto kReadableKernelFiles = std::to_array<const char*>({
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/stat",
    "/proc/version",
    "/proc/filesystems",
    "/proc/devices",
    "/proc/modules",
    "/proc/driver",
    "/proc/sys/vm",
    "/proc/sys/kernel",
    "/dev/random",
    "/dev/urandom",
});
constexpr auto kWritableKernelFiles =
    std::to_array<const char*>({"/dev/null", "/dev/zero", "/dev/full"});

fs::path locate_program(const Command& command, const fs::path& folder) {
  if (command.arguments.empty()) throw GraderFailure("no program to run");
  const std::string& name = command.arguments.front();
  if (name.find('/') != std::string::npos) return folder / name;
  if (const std::optional<fs::path> found = find_program(name)) return *found;
  throw GraderFailure(fmt::format("cannot start {}: it is not on the PATH", name));
}

Launcher unconfined_launcher(const Command& command, const fs::path& folder) {
  std::error_code ignored;
  if (!fs::is_directory(folder, ignored)) {
    throw GraderFailure(fmt::format("the working folder '{}' does not exist", folder.string()));
  }
  Launcher launcher{{supervisor_path()}};
  Plan& plan = launcher.plan;
  plan.settings.limits = command.limits;
  plan.settings.channel = command.channel;
  plan.settings.link = command.link.has_value();
  plan.settings.is_tame = command.is_tame;
  plan.folder = fs::absolute(folder);
  plan.program = locate_program(command, plan.folder);
  plan.arguments = command.arguments;
  // Compilers find their own files from this, and the program's PATH is not ours.
  if (plan.arguments[0].find('/') == std::string::npos) plan.arguments[0] = plan.program;
  return launcher;
}

class BubblewrapLine {
 public:
  BubblewrapLine(const View& view, const fs::path& scratch) {
    const std::optional<fs::path> bwrap = find_program("bwrap");
    if (!bwrap) throw GraderFailure("bwrap is not installed");
    add({*bwrap, "--unshare-all", "--unshare-user", "--die-with-parent", "--as-pid-1"});
    add({"--cap-drop", "ALL", "--hostname", "sandbox"});
    if (::geteuid() == 0) {
      const std::string nobody = std::to_string(kUnprivilegedId);
      add({"--uid", nobody, "--gid", nobody});
    }
    // The root folder itself, if it is in view, must not cover what follows.
    const auto root = view.find("/");
    if (root != view.end()) mount(root->first, root->second);
    add({"--proc", "/proc", "--dev", "/dev"});
    add({"--bind", scratch, "/tmp", "--bind", scratch, "/dev/shm"});
    if (root == view.end()) in_memory_.emplace_back("/");
    for (const auto& [path, access] : view) {
      if (path != "/") mount(path, access);
    }
    for (const std::string& path : in_memory_) add({"--remount-ro", path});
    add({"--chdir", "/", supervisor_path()});
  }

  const std::vector<std::string>& words() const { return words_; }

 private:
  void add(std::initializer_list<std::string> words) { words_.insert(words_.end(), words); }

  void mount(const fs::path& path, Access access) {
    std::error_code ignored;
    switch (access) {
      case Access::read:
        return add({"--ro-bind", path, path});
      case Access::write:
        return add({"--bind", path, path});
      case Access::device:
        return add({"--dev-bind", path, path});
      case Access::passage:
        if (!fs::is_symlink(path, ignored)) return add({"--dir", path});
        return add({"--symlink", fs::read_symlink(path, ignored), path});
      case Access::hidden:
        if (!fs::is_directory(path, ignored)) return add({"--ro-bind", "/dev/null", path});
        in_memory_.push_back(path);
        return add({"--tmpfs", path});
    }
  }

  std::vector<std::string> words_;
  std::vector<std::string> in_memory_{"/dev"};  ///< where writing would escape the disk limit
};

void add_landlock_rules(Plan& plan, const View& view, const fs::path& scratch) {
  plan.settings.landlock = true;
  plan.readable = readable_without_hidden(view);
  plan.readable.insert(plan.readable.end(), kReadableKernelFiles.begin(),
                       kReadableKernelFiles.end());
  plan.writable.assign(kWritableKernelFiles.begin(), kWritableKernelFiles.end());
  plan.writable.push_back(scratch);
  for (const auto& [path, access] : view) {
    if (access >= Access::device) plan.writable.push_back(path);
  }
}

}  // namespace

fs::path supervisor_path() { return lib_dir() / "supervisor"; }

Launcher launcher_for(const Command& command, Mechanism mechanism, const fs::path& scratch) {
  Launcher launcher = unconfined_launcher(command, command.folder);
  Plan& plan = launcher.plan;
  plan.settings.uniform = true;
  plan.environment =
      clean_environment(command, mechanism == Mechanism::bubblewrap ? "/tmp" : scratch);
  if (mechanism == Mechanism::none) return launcher;

  plan.filter = system_call_filter(mechanism, command.gpu);
  if (mechanism == Mechanism::user) {
    plan.settings.user = prepare_other_user(command, plan.program, scratch);
    return launcher;
  }
  const View view = view_for(command, plan.program);
  if (mechanism == Mechanism::bubblewrap) {
    launcher.arguments = BubblewrapLine(view, scratch).words();
  } else {
    add_landlock_rules(plan, view, scratch);
  }
  return launcher;
}

Launcher trusted_launcher_for(const Command& command) {
  Launcher launcher = unconfined_launcher(command, command.folder.empty() ? "." : command.folder);
  launcher.plan.environment = inherited_environment(command);
  return launcher;
}

}  // namespace warpgrade::sandbox
