#include "vgpu/client/own_signals.h"

#include <unistd.h>

#include <csignal>
#include <initializer_list>

namespace warpgrade::vgpu::host {
namespace {

void on_request_to_end(int signal, siginfo_t* info, void* /*context*/) {
  const bool is_sent = info->si_code == SI_USER || info->si_code == SI_TKILL;
  const int last = is_sent && info->si_pid == ::getpid() ? SIGSYS : signal;
  std::signal(last, SIG_DFL);
  std::raise(last);
}

}  // namespace

void tell_own_signals_apart() {
  struct sigaction action{};
  action.sa_sigaction = on_request_to_end;
  action.sa_flags = SA_SIGINFO;
  for (const int signal : {SIGTERM, SIGINT, SIGHUP, SIGQUIT}) ::sigaction(signal, &action, nullptr);
}

}  // namespace warpgrade::vgpu::host
