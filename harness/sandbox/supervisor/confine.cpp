#include "sandbox/supervisor/confine.h"

#include <grp.h>
#include <linux/capability.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <linux/securebits.h>
#include <sys/fsuid.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "sandbox/supervisor/system.h"

namespace warpgrade::sandbox {
namespace {

// Landlock's interface is spelt out here because the build machine's kernel headers are often older
// than the kernel that we run on. The call numbers are the same on every architecture.
constexpr long kCreateRuleset = 444;
constexpr long kAddRule = 445;
constexpr long kRestrictSelf = 446;
constexpr int kAskVersion = 1;
constexpr int kPathBeneath = 1;

constexpr uint64_t kExecute = 1 << 0;
constexpr uint64_t kWriteFile = 1 << 1;
constexpr uint64_t kReadFile = 1 << 2;
constexpr uint64_t kReadFolder = 1 << 3;
constexpr uint64_t kVersion1Rights = (1 << 13) - 1;
constexpr uint64_t kMoveBetweenFolders = 1 << 13;  // version 2
constexpr uint64_t kTruncate = 1 << 14;            // version 3
constexpr uint64_t kScopeSocketsAndSignals = 3;    // version 6

struct RulesetAttributes {
  uint64_t file_rights = 0;
  uint64_t network_rights = 0;
  uint64_t scopes = 0;
};

struct [[gnu::packed]] PathRule {
  uint64_t rights;
  int32_t descriptor;
};

void allow_path(const Descriptor& ruleset, const std::string& path, uint64_t rights) {
  const Descriptor target(::open(path.c_str(), O_PATH | O_CLOEXEC));
  struct stat status{};
  if (::fstat(target.get(), &status) != 0) return;
  if (!S_ISDIR(status.st_mode)) rights &= kExecute | kWriteFile | kReadFile | kTruncate;
  const PathRule rule{rights, target.get()};
  checked(::syscall(kAddRule, ruleset.get(), kPathBeneath, &rule, 0), "cannot allow " + path);
}

struct Capabilities {
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  std::array<__user_cap_data_struct, 2> sets{};
};

uint32_t held_capabilities() {
  Capabilities held;
  checked(::syscall(SYS_capget, &held.header, held.sets.data()), "cannot read capabilities");
  return held.sets[0].effective;
}

void keep_only_capabilities(uint32_t mask) {
  Capabilities kept;
  kept.sets[0] = {mask, mask, mask};
  checked(::syscall(SYS_capset, &kept.header, kept.sets.data()), "cannot drop capabilities");
}

/// The supervisor must still be able to kill the program, and `run` to take over its files.
bool may_change_user() {
  constexpr uint32_t kNeeded = 1 << CAP_SETUID | 1 << CAP_SETGID | 1 << CAP_SETPCAP |
                               1 << CAP_KILL | 1 << CAP_CHOWN | 1 << CAP_DAC_OVERRIDE;
  return ::geteuid() == 0 && (held_capabilities() & kNeeded) == kNeeded;
}

/// False where "nobody" does not exist, as in a user namespace that maps one user.
bool become_nobody() {
  constexpr unsigned kId = kUnprivilegedId;
  checked(::prctl(PR_SET_SECUREBITS, SECBIT_NOROOT | SECBIT_NO_SETUID_FIXUP), "cannot drop root");
  ::setgroups(0, nullptr);
  return ::setresgid(kId, kId, kId) == 0 && ::setresuid(kId, kId, kId) == 0;
}

}  // namespace

void restrict_files_with_landlock(const Plan& plan) {
  const long version =
      checked(::syscall(kCreateRuleset, nullptr, 0, kAskVersion), "the kernel offers no Landlock");
  RulesetAttributes handled{kVersion1Rights};
  if (version >= 2) handled.file_rights |= kMoveBetweenFolders;
  if (version >= 3) handled.file_rights |= kTruncate;
  if (version >= 6) handled.scopes = kScopeSocketsAndSignals;
  const Descriptor ruleset(
      checked(::syscall(kCreateRuleset, &handled, sizeof handled, 0), "cannot start Landlock"));

  constexpr uint64_t kRead = kExecute | kReadFile | kReadFolder;
  for (const std::string& path : plan.readable) allow_path(ruleset, path, kRead);
  for (const std::string& path : plan.writable) allow_path(ruleset, path, handled.file_rights);
  // The CUDA driver gives up if it cannot name its threads by writing here.
  allow_path(ruleset, "/proc/self", (kRead | kWriteFile | kTruncate) & handled.file_rights);
  checked(::syscall(kRestrictSelf, ruleset.get(), 0), "cannot apply Landlock");
}

void drop_root() {
  if (!may_change_user() || !become_nobody()) {
    keep_only_capabilities(0);
    return;
  }
  // The folders that it was given belong to root, often behind a closed /root. With this one
  // capability Landlock alone decides which files open, just as it does for an ordinary user.
  keep_only_capabilities(1 << CAP_DAC_OVERRIDE);
  checked(::prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_RAISE, CAP_DAC_OVERRIDE, 0, 0),
          "cannot drop root");
}

void become_user(unsigned user) {
  ::setgroups(0, nullptr);
  checked(::setresgid(user, user, user), "cannot change group");
  checked(::setresuid(user, user, user), "cannot change user");
  keep_only_capabilities(0);
}

void look_at_files_as(unsigned user) {
  if (!may_change_user() || ::prctl(PR_SET_SECUREBITS, SECBIT_NO_SETUID_FIXUP) != 0) return;
  ::setfsgid(user);
  ::setfsuid(user);
}

void install_filter(const std::string& filter) {
  std::vector<sock_filter> instructions(filter.size() / sizeof(sock_filter));
  std::memcpy(instructions.data(), filter.data(), filter.size());
  for (sock_filter& instruction : instructions) {
    if (instruction.k == kOwnPidPlaceholder) instruction.k = ::getpid();
  }
  const sock_fprog program{static_cast<unsigned short>(instructions.size()), instructions.data()};
  checked(::prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program), "cannot apply seccomp");
}

}  // namespace warpgrade::sandbox
