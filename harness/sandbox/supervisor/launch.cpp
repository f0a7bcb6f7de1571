#include "sandbox/supervisor/launch.h"

#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>

#include "sandbox/supervisor/confine.h"
#include "sandbox/supervisor/system.h"

namespace warpgrade::sandbox {
namespace {

void set_limit(decltype(RLIMIT_CPU) resource, rlim_t value) {
  rlimit limit{};
  ::getrlimit(resource, &limit);
  limit.rlim_cur = limit.rlim_max = std::min(value, limit.rlim_max);
  checked(::setrlimit(resource, &limit), "cannot set a limit");
}

/// The supervisor enforces the limits. These hold between its looks, or if it is killed.
void set_backstops(const Limits& limits) {
  if (limits.cpu_seconds > 0) set_limit(RLIMIT_CPU, static_cast<rlim_t>(limits.cpu_seconds) + 5);
  if (limits.disk_bytes > 0) set_limit(RLIMIT_FSIZE, limits.disk_bytes + 1);
  if (limits.processes > 0) {
    // This one counts all that the user runs, so it leaves ample room for other programs.
    const uint64_t running = number_after(read_all(open_at(AT_FDCWD, "/proc/loadavg")), "/");
    set_limit(RLIMIT_NPROC, running + limits.threads + 8192);
  }
}

/// So that a verdict does not depend on the shell that started `grade`.
void set_uniform_conditions() {
  set_limit(RLIMIT_STACK, 8 * kMiB);
  set_limit(RLIMIT_NOFILE, 1024);
  set_limit(RLIMIT_CORE, 1);  // unlike 0, this also keeps the system's crash reporter away
  // Besides making runs repeatable, this keeps AddressSanitizer before clang 18 from crashing under
  // newer kernels' wider randomisation. Containers may refuse it.
  ::personality(ADDR_NO_RANDOMIZE);
}

void volunteer_for_oom_killer() {
  const Descriptor score(::open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC));
  [[maybe_unused]] const ssize_t written = ::write(score.get(), "1000", 4);
}

void execute(const Plan& plan) {
  const std::vector<char*> arguments = c_strings(plan.arguments);
  const std::vector<char*> environment = c_strings(plan.environment);
  // A file that was just written stays busy while a process forked meanwhile holds it open.
  for (int attempt = 0; attempt < 500; ++attempt) {
    ::execve(plan.program.c_str(), arguments.data(), environment.data());
    if (errno != ETXTBSY) break;
    ::usleep(10'000);
  }
  checked(-1, "cannot start " + plan.program);
}

void become_program(const Plan& plan) {
  sigset_t none;
  sigemptyset(&none);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
  checked(::setsid(), "cannot start a session");
  checked(::chdir(plan.folder.c_str()), "cannot enter " + plan.folder);
  if (!plan.settings.channel) ::close(kChannelDescriptor);
  ::prctl(PR_SET_DUMPABLE, 1);
  volunteer_for_oom_killer();
  set_backstops(plan.settings.limits);
  if (plan.settings.uniform) set_uniform_conditions();
  if (!plan.filter.empty()) {
    checked(::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "cannot give up privileges");
    if (plan.settings.landlock) {
      restrict_files_with_landlock(plan);
      drop_root();
    }
    if (plan.settings.user != 0) become_user(plan.settings.user);
  }
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);  // after drop_root, which would clear it
  if (!plan.filter.empty()) install_filter(plan.filter);
  execute(plan);
}

}  // namespace

Launched launch(const Plan& plan) {
  std::array<int, 2> ends{};
  checked(::pipe2(ends.data(), O_CLOEXEC), "cannot make a pipe");
  const Descriptor complaints(ends[0]);
  Descriptor complain(ends[1]);
  const pid_t pid = checked(::fork(), "cannot start a process");
  if (pid == 0) {
    try {
      become_program(plan);
    } catch (const std::exception& error) {
      [[maybe_unused]] const ssize_t written =
          ::write(complain.get(), error.what(), std::strlen(error.what()));
    }
    ::_exit(EXIT_FAILURE);
  }
  Launched launched{pid, open_at(AT_FDCWD, ("/proc/" + std::to_string(pid)).c_str())};
  complain.close();
  if (plan.settings.landlock) look_at_files_as(kUnprivilegedId);
  if (plan.settings.user != 0) look_at_files_as(plan.settings.user);
  const std::string complaint = read_all(complaints);
  if (complaint.empty()) return launched;
  ::waitpid(pid, nullptr, 0);
  throw std::runtime_error(complaint);
}

}  // namespace warpgrade::sandbox
