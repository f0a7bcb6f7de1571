// The supervisor is the parent of one program: it starts it, meters it, and ends it with everything
// that it started. Under bubblewrap it is process 1 of the sandbox; otherwise it stays outside the
// confinement. Either way the program cannot signal it, and it outlives a `grade` that is killed
// just long enough to clean up.
//
// The program leads a session and process group that seccomp keeps it from leaving, so /proc shows
// what belongs to it, and one kill ends it all.

#include <linux/sockios.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <chrono>
#include <csignal>
#include <cstdio>

#include "sandbox/supervisor/launch.h"
#include "sandbox/supervisor/meter.h"
#include "sandbox/supervisor/system.h"

namespace warpgrade::sandbox {
namespace {

constexpr int kMillisecondsBetweenLooks = kSecondsBetweenLooks * 1000;

/// Another thread of `grade` may have had anything open when we were started, an answer included.
void close_strays(int last_kept) {
  for_each_entry(Descriptor(checked(::open("/proc/self/fd", O_RDONLY), "cannot read /proc")),
                 [&](int listing, const char* name) {
                   const int number = std::atoi(name);
                   if (number > last_kept && number != listing) ::close(number);
                   return true;
                 });
  ::fcntl(kControlDescriptor, F_SETFD, FD_CLOEXEC);
}

Plan read_plan() {
  const std::string bytes = read_all(Descriptor(kPlanDescriptor));
  PlanReader reader(bytes);
  Plan plan;
  transfer_plan(reader, plan);
  return plan;
}

double reaped_cpu_seconds() {
  rusage usage{};
  ::getrusage(RUSAGE_CHILDREN, &usage);
  return usage.ru_utime.tv_sec + usage.ru_stime.tv_sec +
         (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

uint64_t oom_kills() {
  return number_after(read_all(open_at(AT_FDCWD, "/proc/vmstat")), "\noom_kill ");
}

class Supervisor {
 public:
  explicit Supervisor(const Plan& plan)
      : settings_(plan.settings),
        meter_(plan.settings.limits),
        child_signals_(listen_for_children()),
        oom_kills_before_(oom_kills()),
        program_(launch(plan)) {}

  Report run() {
    const std::optional<End> limit = watch();
    const bool ended_by_itself = program_has_ended();
    Report report;
    report.status = end_everything();
    // So that the other end winds up while this sandbox is taken down.
    if (settings_.link) ::shutdown(kLinkDescriptor, SHUT_RDWR);
    report.cpu_seconds = reaped_cpu_seconds();
    report.peak_memory_bytes = meter_.peak_memory_bytes();
    report.end = limit.value_or(natural_end(report));
    if (limit) return report;
    if (meter_.starved()) throw std::runtime_error("the machine is too busy to run the program");
    if (ended_by_itself && report.end == End::signalled && WTERMSIG(report.status) == SIGKILL &&
        oom_kills() > oom_kills_before_) {
      throw std::runtime_error(
          "the machine ran out of memory before the program reached its limit");
    }
    return report;
  }

 private:
  using Clock = std::chrono::steady_clock;

  static Descriptor listen_for_children() {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    ::sigprocmask(SIG_BLOCK, &signals, nullptr);
    checked(::prctl(PR_SET_CHILD_SUBREAPER, 1), "cannot adopt orphans");
    return Descriptor(
        checked(::signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK), "cannot watch children"));
  }

  /// Returns when the program ends, passes a limit, or is no longer wanted.
  std::optional<End> watch() {
    Clock::time_point last_look = Clock::now();
    const int slower = settings_.is_tame ? 8 : 1;
    while (!meter_.starved()) {
      std::array<pollfd, 2> events{{{kControlDescriptor, POLLIN}, {child_signals_.get(), POLLIN}}};
      ::poll(events.data(), events.size(), slower * kMillisecondsBetweenLooks);
      if (events[1].revents != 0) read_all(child_signals_);
      if (events[0].revents != 0 || program_has_ended()) break;
      const Clock::time_point now = Clock::now();
      const double seconds = std::chrono::duration<double>(now - last_look).count();
      if (seconds < slower * kSecondsBetweenLooks) continue;
      last_look = now;
      if (const std::optional<End> limit = look(seconds)) return limit;
    }
    return std::nullopt;
  }

  std::optional<End> look(double seconds) {
    Census census = take_census(program_.pid, settings_.limits.processes);
    census.cpu_seconds += reaped_cpu_seconds();
    return meter_.add(census, census.activity == Activity::asleep && held_up_by_us() ? 0 : seconds);
  }

  /// A pipe to `grade` is full, perhaps because `grade` has been suspended, or the process at the
  /// link's other end is still at work.
  bool held_up_by_us() const {
    int unread = 0;
    if (settings_.link && ::ioctl(kLinkDescriptor, SIOCOUTQ, &unread) == 0 && unread > 0) {
      return true;
    }
    const auto full = [](int pipe) {
      pollfd room{pipe, POLLOUT};
      return ::poll(&room, 1, 0) == 0;
    };
    return full(STDOUT_FILENO) || full(STDERR_FILENO) || full(kChannelDescriptor);
  }

  /// Reaps orphans. The program itself is left a zombie, so that its id cannot be reused yet.
  bool program_has_ended() const {
    for (int reaped = 0; reaped < 64; ++reaped) {
      siginfo_t child{};
      ::waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT);
      if (child.si_pid == 0) return false;
      if (child.si_pid == program_.pid) return true;
      ::waitpid(child.si_pid, nullptr, 0);
    }
    return false;
  }

  /// Returns the program's wait status.
  int end_everything() {
    ::kill(-program_.pid, SIGKILL);
    int program_status = 0;
    int status = 0;
    for (pid_t pid = 0; (pid = ::waitpid(-1, &status, WNOHANG | __WALL)) >= 0;) {
      if (pid == program_.pid) program_status = status;
      if (pid > 0) continue;
      // Without seccomp a process can have left the group.
      pollfd event{child_signals_.get(), POLLIN};
      if (::poll(&event, 1, kMillisecondsBetweenLooks) == 0) kill_children();
      read_all(child_signals_);
    }
    return program_status;
  }

  End natural_end(const Report& report) const {
    if (over(report.cpu_seconds, settings_.limits.cpu_seconds)) return End::cpu_limit;
    if (WIFEXITED(report.status)) return End::exited;
    const bool file_too_large =
        WTERMSIG(report.status) == SIGXFSZ && settings_.limits.disk_bytes > 0;
    return file_too_large ? End::disk_limit : End::signalled;
  }

  Plan::Settings settings_;
  Meter meter_;
  Descriptor child_signals_;
  uint64_t oom_kills_before_;
  Launched program_;
};

Report supervise() {
  try {
    const Plan plan = read_plan();
    close_strays(plan.settings.link ? kLinkDescriptor : kControlDescriptor);
    // Keeps the program, which may have our user id, from tracing us or opening our descriptors.
    ::prctl(PR_SET_DUMPABLE, 0);
    return Supervisor(plan).run();
  } catch (const std::exception& error) {
    Report report;
    std::snprintf(report.failure.data(), report.failure.size(), "%s", error.what());
    return report;
  }
}

}  // namespace
}  // namespace warpgrade::sandbox

int main(int argc, char**) {
  using namespace warpgrade::sandbox;
  // With an argument it does nothing, and serves as the program on which a mechanism is tried.
  if (argc > 1) return EXIT_SUCCESS;
  const Report report = supervise();
  return ::send(kControlDescriptor, &report, sizeof report, MSG_NOSIGNAL) < 0 ? EXIT_FAILURE
                                                                              : EXIT_SUCCESS;
}
