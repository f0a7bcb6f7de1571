#include "vgpu/client/host_time.h"

#include <sys/time.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <ctime>

#include "vgpu/client/executable.h"
#include "vgpu/client/runtime.h"

namespace warpgrade::vgpu::host {
namespace {

double host_seconds_allowed = 0;
std::atomic<double> engine_seconds = 0;
std::atomic<bool> engine_is_running = false;
std::atomic<bool> host_time_is_up = false;
thread_local bool engine_runs_in_this_thread = false;

double processor_seconds() {
  timespec now{};
  ::clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
}

void on_timer(int) {
  if (engine_is_running || processor_seconds() - engine_seconds < host_seconds_allowed) return;
  host_time_is_up = true;
  if (entry_depth > 0) return;  // the state may be half changed: leave it to the next call
  const Entry entry;
  stop_if_host_time_is_up();
}

}  // namespace

void start_host_time_limit() {
  const char* seconds = std::getenv("WARPGRADE_HOST_SECONDS");
  host_seconds_allowed = seconds == nullptr ? 0 : std::strtod(seconds, nullptr);
  if (host_seconds_allowed <= 0) return;
  struct sigaction action{};
  action.sa_handler = on_timer;
  action.sa_flags = SA_RESTART;
  ::sigaction(SIGPROF, &action, nullptr);
  const itimerval timer{.it_interval = {0, 100'000},
                        .it_value = {static_cast<time_t>(host_seconds_allowed), 1}};
  ::setitimer(ITIMER_PROF, &timer, nullptr);
}

void stop_if_host_time_is_up() {
  if (!host_time_is_up) return;
  runtime().log.add({.kind = Kind::timeout,
                     .place = student_place(),
                     .message = "the host code used up its processor time, and was stopped here",
                     .hint = "Look for a loop around this line that never ends, or heavy work that "
                             "belongs in a kernel."});
  runtime().stop();
}

EngineTime::EngineTime() : started_(processor_seconds()) {
  engine_is_running = engine_runs_in_this_thread = true;
}

EngineTime::~EngineTime() {
  engine_seconds += processor_seconds() - started_;
  engine_is_running = engine_runs_in_this_thread = false;
}

bool EngineTime::running_here() { return engine_runs_in_this_thread; }

}  // namespace warpgrade::vgpu::host
