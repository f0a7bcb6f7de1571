#include "vgpu/client/host_time.h"

#include <sys/time.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <ctime>

#include "vgpu/client/entry.h"
#include "vgpu/client/findings.h"
#include "vgpu/client/key_wait.h"

namespace warpgrade::vgpu::host {
namespace {

constexpr long kTicksPerSecond = 40;

time_t seconds_allowed = 0;
std::atomic<bool> host_time_is_up = false;

void on_timer(int) {
  // Ticks are sampled, and on a busy machine they come too soon.
  timespec used{};
  ::clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
  if (used.tv_sec >= seconds_allowed) host_time_is_up = true;
  if (entry_depth > 0) return;  // the state may be half changed: leave it to the next call
  const bool waits_for_input = spins_on_ended_input();
  if (!waits_for_input && !host_time_is_up) return;
  const Entry entry;
  stop_if_host_time_is_up();
  report_here(
      {.kind = Kind::timeout,
       .severity = Severity::warning,
       .message = "the program keeps reading after the end of its input, and was ended here",
       .hint = "Nobody types while a program is graded. Leave the loop when the input ends."});
  stop(EXIT_SUCCESS);
}

}  // namespace

void start_host_time_limit() {
  const char* text = std::getenv("WARPGRADE_HOST_SECONDS");
  const time_t seconds = text == nullptr ? 0 : std::strtol(text, nullptr, 10);
  if (seconds <= 0) return;
  struct sigaction action{};
  action.sa_handler = on_timer;
  action.sa_flags = SA_RESTART;
  ::sigaction(SIGPROF, &action, nullptr);
  seconds_allowed = seconds;
  const timeval tick{.tv_usec = 1'000'000 / kTicksPerSecond};
  const itimerval timer{tick, tick};
  ::setitimer(ITIMER_PROF, &timer, nullptr);
}

void stop_if_host_time_is_up() {
  if (!host_time_is_up) return;
  report_here({.kind = Kind::timeout,
               .message = "the host code used up its processor time, and was stopped here",
               .hint = "Look for a loop around this line that never ends, or heavy work that "
                       "belongs in a kernel."});
  stop();
}

}  // namespace warpgrade::vgpu::host
