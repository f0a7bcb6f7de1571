// The filter lists what is refused, and a refusal is an ordinary error. A list of what is allowed
// would fail honest programs whenever the C library or the GPU driver began to use another call.

#include "sandbox/filter.h"

#include <fcntl.h>
#include <linux/ioctl.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>

#include <csignal>
#include <mutex>

#include "base/error.h"
#include "sandbox/descriptor.h"
#include "sandbox/plan.h"

namespace warpgrade::sandbox {
namespace {

/// As the error of a call: it is skipped, but seems to succeed.
constexpr int kPretend = 0;

using CallNames = std::initializer_list<const char*>;
using Conditions = std::initializer_list<scmp_arg_cmp>;

scmp_arg_cmp has_bits(unsigned argument, uint64_t mask, uint64_t value) {
  return {argument, SCMP_CMP_MASKED_EQ, mask, value};
}

/// The kernel ignores the upper half of an int argument, so we must too.
scmp_arg_cmp is(unsigned argument, uint32_t value) { return has_bits(argument, UINT32_MAX, value); }

scmp_arg_cmp is_not(unsigned argument, uint64_t value) { return {argument, SCMP_CMP_NE, value, 0}; }

class FilterBuilder {
 public:
  FilterBuilder() : context_(seccomp_init(SCMP_ACT_ALLOW), seccomp_release) {
    check(context_ ? 0 : -ENOMEM);
    check(seccomp_attr_set(context_.get(), SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_ERRNO(ENOSYS)));
  }

  void refuse(int call, int error, Conditions conditions = {}) {
    check(seccomp_rule_add_array(context_.get(), SCMP_ACT_ERRNO(error), call, conditions.size(),
                                 conditions.begin()));
  }

  /// Skips calls that this architecture lacks.
  void refuse(CallNames names, int error, Conditions conditions = {}) {
    for (const char* name : names) {
      if (const int call = seccomp_syscall_resolve_name(name); call >= 0) {
        refuse(call, error, conditions);
      }
    }
  }

  /// The program ends with SIGSYS.
  void forbid(const char* name, Conditions conditions) {
    check(seccomp_rule_add_array(context_.get(), SCMP_ACT_TRAP, seccomp_syscall_resolve_name(name),
                                 conditions.size(), conditions.begin()));
  }

  std::string compile() const {
    const Descriptor file(::memfd_create("filter", MFD_CLOEXEC));
    check(seccomp_export_bpf(context_.get(), file.get()));
    std::string program(::lseek(file.get(), 0, SEEK_END), '\0');
    check(::pread(file.get(), program.data(), program.size(), 0) < 0 ? -errno : 0);
    return program;
  }

 private:
  static void check(int result) {
    if (result < 0) {
      throw GraderFailure(std::string("cannot build the seccomp filter: ") +
                          std::strerror(-result));
    }
  }

  std::unique_ptr<void, void (*)(void*)> context_;
};

void refuse_kernel_facilities(FilterBuilder& filter) {
  filter.refuse({"unshare", "setns", "mount", "umount2", "pivot_root", "chroot", "open_tree",
                 "fsopen", "open_by_handle_at", "bpf", "perf_event_open", "userfaultfd", "keyctl",
                 "add_key", "request_key", "syslog"},
                EPERM);
  filter.refuse({"clone"}, EPERM, {has_bits(0, CLONE_NEWUSER, CLONE_NEWUSER)});
  // A filter cannot see these calls' arguments. The C library falls back on older ones.
  filter.refuse({"clone3", "openat2", "io_uring_setup"}, ENOSYS);
  // Calls newer than this filter, from fchmodat2 on, have the same numbers everywhere.
  for (int call = 452; call < 512; ++call) filter.refuse(call, ENOSYS);
}

/// What would let a program hide from the supervisor, or outrun it.
void refuse_evasion(FilterBuilder& filter) {
  filter.refuse({"setsid"}, EPERM);
  filter.refuse({"setpgid"}, kPretend);
  filter.refuse({"prctl"}, kPretend, {is(0, PR_SET_DUMPABLE)});
  filter.refuse({"fallocate"}, EOPNOTSUPP);
}

/// These signals are taken to come from outside, and cost the student nothing.
void forbid_killing_itself(FilterBuilder& filter, Mechanism mechanism) {
  const scmp_arg_cmp itself{0, SCMP_CMP_EQ, kOwnPidPlaceholder, 0};
  for (const int signal : {SIGKILL, SIGSTOP}) {
    filter.forbid("kill", {itself, is(1, signal)});
    filter.forbid("tgkill", {itself, is(2, signal)});
    // Elsewhere no signal reaches its whole group.
    if (mechanism == Mechanism::bubblewrap) filter.forbid("kill", {is(0, 0), is(1, signal)});
  }
}

/// What the kernel allows on any process, file or terminal of the same user.
void refuse_meddling(FilterBuilder& filter) {
  filter.refuse({"prlimit64"}, EPERM, {is_not(0, 0)});
  filter.refuse({"sched_setaffinity", "sched_setscheduler", "sched_setparam", "sched_setattr"},
                kPretend, {is_not(0, 0)});
  filter.refuse({"setpriority", "ioprio_set"}, kPretend);
  filter.refuse({"migrate_pages", "move_pages"}, EPERM, {is_not(0, 0)});
  // Linkers and `cp` insist that these succeed. See hand_back in folders.h.
  filter.refuse({"chmod", "fchmod", "fchmodat", "chown", "fchown", "lchown", "fchownat", "utime",
                 "utimes", "futimesat", "utimensat"},
                kPretend);
  filter.refuse(
      {"setxattr", "lsetxattr", "fsetxattr", "removexattr", "lremovexattr", "fremovexattr"},
      EOPNOTSUPP);
  constexpr uint32_t kSetFileFlags = _IOW('f', 2, long);
  constexpr uint32_t kSetFileAttributes = _IOW('X', 32, char[28]);
  for (const uint32_t request : {uint32_t{TIOCSTI}, uint32_t{TIOCLINUX}, uint32_t{TIOCSCTTY},
                                 kSetFileFlags, kSetFileAttributes}) {
    filter.refuse({"ioctl"}, EPERM, {is(1, request)});
  }
  filter.refuse({"fcntl"}, EPERM, {is(1, F_SETLEASE)});
}

/// Landlock confines signals only from Linux 6.12. This gives the same on every kernel.
void refuse_signals_to_others(FilterBuilder& filter) {
  filter.refuse({"kill", "tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo"}, EPERM,
                {is_not(0, kOwnPidPlaceholder)});
  filter.refuse({"pidfd_send_signal"}, EPERM);
  for (const int request : {F_SETOWN, F_SETOWN_EX}) {
    filter.refuse({"fcntl"}, EPERM, {is(1, request)});
  }
  for (const int request : {FIOSETOWN, SIOCSPGRP})
    filter.refuse({"ioctl"}, EPERM, {is(1, request)});
}

/// The CUDA driver listens on a local socket, and gives up if it cannot.
void refuse_connections(FilterBuilder& filter, bool gpu) {
  if (gpu) {
    filter.refuse({"socket"}, EACCES, {is_not(0, AF_UNIX)});
  } else {
    filter.refuse({"socket"}, EACCES);
  }
  filter.refuse({"connect"}, ECONNREFUSED);
  filter.refuse({"accept", "accept4"}, EACCES);
  filter.refuse({"socketpair"}, EACCES, {is_not(0, AF_UNIX)});
  // Datagrams can be sent to an address with no connection.
  for (const int type : {SOCK_DGRAM, SOCK_RAW}) {
    filter.refuse({"socketpair"}, EACCES, {has_bits(1, 0xf, type)});
    if (gpu) filter.refuse({"socket"}, EACCES, {has_bits(1, 0xf, type)});
  }
}

/// Ways to files that Landlock does not guard, or not before Linux 6.2.
void refuse_unguarded_file_access(FilterBuilder& filter) {
  filter.refuse({"truncate", "inotify_add_watch", "fanotify_init"}, EACCES);
  filter.refuse({"open"}, EACCES, {has_bits(1, O_ACCMODE | O_TRUNC, O_TRUNC)});
  filter.refuse({"openat"}, EACCES, {has_bits(2, O_ACCMODE | O_TRUNC, O_TRUNC)});
  filter.refuse({"open"}, EACCES, {has_bits(1, O_ACCMODE, O_ACCMODE)});
  filter.refuse({"openat"}, EACCES, {has_bits(2, O_ACCMODE, O_ACCMODE)});
}

std::string build_filter(Mechanism mechanism, bool gpu) {
  FilterBuilder filter;
  refuse_kernel_facilities(filter);
  refuse_evasion(filter);
  refuse_meddling(filter);
  forbid_killing_itself(filter, mechanism);
  if (mechanism != Mechanism::bubblewrap) {
    refuse_signals_to_others(filter);
    refuse_connections(filter, gpu);
    refuse_unguarded_file_access(filter);
  } else {
    // The one family that reaches out of a network namespace.
    filter.refuse({"socket"}, EACCES, {is(0, AF_VSOCK)});
  }
  // These hold memory that no process shows, and without a namespace they outlive the program.
  // NVIDIA's tools may need them.
  if (mechanism != Mechanism::bubblewrap || !gpu) {
    filter.refuse({"shmget", "shmat", "shmctl", "msgget", "msgsnd", "msgrcv", "msgctl", "semget",
                   "semop", "semtimedop", "semctl", "mq_open", "mq_unlink"},
                  ENOSYS);
  }
  return filter.compile();
}

}  // namespace

const std::string& system_call_filter(Mechanism mechanism, bool gpu) {
  static std::mutex mutex;
  static std::map<std::pair<Mechanism, bool>, std::string> filters;
  const std::scoped_lock lock(mutex);
  std::string& filter = filters[{mechanism, gpu}];
  if (filter.empty()) filter = build_filter(mechanism, gpu);
  return filter;
}

}  // namespace warpgrade::sandbox
