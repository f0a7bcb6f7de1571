// `grade` never starts a program itself: forking a process with many threads is slow and allows
// almost nothing before exec. It spawns the supervisor (see supervisor/main.cpp), which watches
// time, memory and processes, while the calling thread here watches output and files.

#include "sandbox/session.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <chrono>
#include <csignal>

#include "base/error.h"
#include "sandbox/descriptor.h"
#include "sandbox/environment.h"
#include "sandbox/interrupted.h"

namespace warpgrade::sandbox {
namespace {

using Clock = std::chrono::steady_clock;
constexpr std::chrono::milliseconds kFolderCheckPeriod{25};

[[noreturn]] void fail_to(std::string_view action, int error = errno) {
  throw GraderFailure(fmt::format("cannot {}: {}", action, std::strerror(error)));
}

/// A file in memory that nobody can change.
Descriptor sealed_file(std::string_view contents) {
  Descriptor file(::memfd_create("input", MFD_CLOEXEC | MFD_ALLOW_SEALING));
  if (!file) fail_to("hold a program's input");
  for (size_t done = 0; done < contents.size();) {
    const ssize_t count = ::pwrite(file.get(), &contents[done], contents.size() - done, done);
    if (count < 0) fail_to("hold a program's input");
    done += count;
  }
  ::fcntl(file.get(), F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK | F_SEAL_SEAL);
  return file;
}

/// The descriptors that a new process starts with.
class Inheritance {
 public:
  Inheritance() { ::posix_spawn_file_actions_init(&actions_); }
  ~Inheritance() { ::posix_spawn_file_actions_destroy(&actions_); }
  Inheritance(const Inheritance&) = delete;
  Inheritance& operator=(const Inheritance&) = delete;

  void give(const Descriptor& source, int number) { give(source.get(), number); }

  void give(int source, int number) {
    // A copy above every target number, so that one step cannot overwrite another's source.
    const int copy = ::fcntl(source, F_DUPFD_CLOEXEC, kLinkDescriptor + 1);
    if (copy < 0) fail_to("pass on a descriptor");
    copies_.emplace_back(copy);
    ::posix_spawn_file_actions_adddup2(&actions_, copy, number);
  }

  /// Returns the end to read, which never blocks.
  Descriptor give_pipe(std::initializer_list<int> numbers) {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) fail_to("make a pipe");
    Descriptor ours(ends[0]);
    const Descriptor theirs(ends[1]);
    ::fcntl(ours.get(), F_SETFL, O_NONBLOCK);
    for (const int number : numbers) give(theirs, number);
    return ours;
  }

  Descriptor give_socket(int number) {
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
      fail_to("make a socket");
    }
    Descriptor ours(ends[0]);
    give(Descriptor(ends[1]), number);
    return ours;
  }

  /// In a session of its own, so that a signal to our whole process group leaves it to clean up.
  pid_t spawn(const std::vector<std::string>& arguments) const {
    posix_spawnattr_t attributes;
    ::posix_spawnattr_init(&attributes);
    sigset_t signals;
    sigemptyset(&signals);
    ::posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    ::posix_spawnattr_setsigdefault(&attributes, &signals);
    ::posix_spawnattr_setflags(&attributes,
                               POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    std::vector<std::string> environment;
    if (const std::string folders = variable("LD_LIBRARY_PATH"); !folders.empty()) {
      environment.push_back("LD_LIBRARY_PATH=" + folders);
    }
    pid_t pid = 0;
    const int error = ::posix_spawn(&pid, arguments[0].c_str(), &actions_, &attributes,
                                    c_strings(arguments).data(), c_strings(environment).data());
    ::posix_spawnattr_destroy(&attributes);
    if (error != 0) fail_to("start " + arguments[0], error);
    return pid;
  }

 private:
  posix_spawn_file_actions_t actions_{};
  std::vector<Descriptor> copies_;
};

class Session {
 public:
  Session(const Command& command, const Launcher& launcher)
      : limits_(command.limits), name_(fs::path(launcher.plan.program).filename()) {
    Inheritance inheritance;
    if (!command.pass_through) {
      inheritance.give(sealed_file(command.input), STDIN_FILENO);
      if (command.merge_errors) {
        output_ = inheritance.give_pipe({STDOUT_FILENO, STDERR_FILENO});
      } else {
        output_ = inheritance.give_pipe({STDOUT_FILENO});
        errors_ = inheritance.give_pipe({STDERR_FILENO});
      }
    }
    channel_ = inheritance.give_pipe({kChannelDescriptor});
    if (command.link) inheritance.give(*command.link, kLinkDescriptor);
    PlanWriter plan;
    transfer_plan(plan, launcher.plan);
    inheritance.give(sealed_file(plan.bytes), kPlanDescriptor);
    control_ = inheritance.give_socket(kControlDescriptor);
    supervisor_ = inheritance.spawn(launcher.arguments);
  }

  ~Session() {
    ::shutdown(control_.get(), SHUT_RDWR);
    // A supervisor that lives sees the end of file, and clears up.
    siginfo_t state{};
    while (::waitid(P_PID, supervisor_, &state, WEXITED | WNOWAIT) < 0 && errno == EINTR) continue;
    if (!reported_) ::kill(-supervisor_, SIGKILL);
    while (::waitpid(supervisor_, nullptr, 0) < 0 && errno == EINTR) continue;
  }

  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  Outcome finish(const WritableFolders& folders) {
    const Clock::time_point start = Clock::now();
    Clock::time_point next_check = start + kFolderCheckPeriod;
    while (!report_is_ready() && !launcher_has_ended()) {
      collect();
      if (stopped_for_ || Clock::now() < next_check) continue;
      if (const std::optional<End> limit = folders.passed_limit()) stop(*limit);
      next_check = Clock::now() + kFolderCheckPeriod;
    }
    while (collect()) continue;
    outcome_.wall_seconds = std::chrono::duration<double>(Clock::now() - start).count();

    const Report report = receive_report();
    outcome_.end = stopped_for_.value_or(report.end);
    if (!outcome_.hit_limit()) outcome_.end = folders.passed_limit().value_or(outcome_.end);
    if (outcome_.end == End::exited) outcome_.exit_code = WEXITSTATUS(report.status);
    if (outcome_.end == End::signalled) outcome_.signal = WTERMSIG(report.status);
    // No fault in a program leads to these.
    for (const int signal : {SIGKILL, SIGTERM, SIGINT, SIGHUP, SIGQUIT}) {
      if (outcome_.signal != signal) continue;
      throw Interrupted(fmt::format("{} was killed from outside (signal {})", name_, signal));
    }
    outcome_.cpu_seconds = report.cpu_seconds;
    outcome_.peak_memory_bytes = report.peak_memory_bytes;
    return std::move(outcome_);
  }

 private:
  /// Waits for that, for output, or for the next check of the folders.
  bool report_is_ready() const {
    std::array<pollfd, 4> events{{{control_.get(), POLLIN},
                                  {output_.get(), POLLIN},
                                  {errors_.get(), POLLIN},
                                  {channel_.get(), POLLIN}}};
    ::poll(events.data(), events.size(), kFolderCheckPeriod.count());
    return events[0].revents != 0;
  }

  /// Bubblewrap that is killed as it starts leaves a child, which holds our socket and waits for it
  /// for ever. The launcher stays a zombie, so that its id still names its process group.
  bool launcher_has_ended() const {
    siginfo_t state{};
    return ::waitid(P_PID, supervisor_, &state, WEXITED | WNOHANG | WNOWAIT) == 0 &&
           state.si_pid != 0;
  }

  /// False if no pipe had anything.
  bool collect() {
    const auto printed = [&] { return outcome_.output.size() + outcome_.errors.size(); };
    bool any = take(output_, outcome_.output, printed(), limits_.output_bytes, End::output_limit);
    any |= take(errors_, outcome_.errors, printed(), limits_.output_bytes, End::output_limit);
    any |= take(channel_, outcome_.channel, outcome_.channel.size(), limits_.channel_bytes,
                End::channel_limit);
    return any;
  }

  bool take(Descriptor& pipe, std::string& text, uint64_t used, uint64_t limit, End end) {
    if (!pipe) return false;
    std::array<char, 1 << 16> chunk;
    const ssize_t count = ::read(pipe.get(), chunk.data(), chunk.size());
    if (count == 0) pipe.close();
    if (count <= 0) return false;
    const bool too_much = over(used + count, limit);
    text.append(chunk.data(), too_much ? limit - used : count);
    if (too_much) {
      stop(end);
      pipe.close();
    }
    return true;
  }

  void stop(End limit) {
    if (!stopped_for_) stopped_for_ = limit;
    ::shutdown(control_.get(), SHUT_WR);
  }

  Report receive_report() {
    Report report;
    if (::recv(control_.get(), &report, sizeof report, MSG_DONTWAIT) != sizeof report) {
      // Bubblewrap explains itself on the standard error that was meant for the program.
      const std::string& text = outcome_.errors.empty() ? outcome_.output : outcome_.errors;
      if (text.starts_with("bwrap: ")) throw GraderFailure(text.substr(0, text.find('\n')));
      throw Interrupted("the sandbox's supervisor was killed");
    }
    reported_ = true;
    if (report.failure[0] != '\0') throw GraderFailure(report.failure.data());
    return report;
  }

  Limits limits_;
  std::string name_;
  Descriptor output_;
  Descriptor errors_;
  Descriptor channel_;
  Descriptor control_;
  pid_t supervisor_ = 0;
  bool reported_ = false;
  std::optional<End> stopped_for_;
  Outcome outcome_;
};

}  // namespace

Outcome run_session(const Command& command, const Launcher& launcher,
                    const WritableFolders& folders) {
  return Session(command, launcher).finish(folders);
}

}  // namespace warpgrade::sandbox
