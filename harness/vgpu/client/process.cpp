// The start and end of the student's process, and the moment that it hands in its answer.

#include <pthread.h>
#include <unistd.h>

#include <utility>

#include "vgpu/client/api.h"
#include "vgpu/client/executable.h"
#include "vgpu/client/findings.h"
#include "vgpu/client/host_faults.h"
#include "vgpu/client/host_time.h"
#include "vgpu/client/own_signals.h"
#include "vgpu/client/shared_memory.h"
#include "vgpu/client/unset_cells.h"
#include "vgpu/protocol/kernels.h"
#include "vgpu/protocol/memory.h"

namespace warpgrade::vgpu::host {
namespace {

pid_t first_process = 0;

[[gnu::constructor]] void start_runtime() {
  first_process = ::getpid();
  // Made now, so that no handler is the first to need them.
  the<Connection>();
  the<SharedMemory>();
  the<UnsetCells>();
  catch_host_faults();
  tell_own_signals_apart();
  start_host_time_limit();
  ::pthread_atfork(nullptr, nullptr, [] { the<SharedMemory>().unshare_lent_pages(); });
}

/// A library's destructors run after the program's own, which may still free device memory.
[[gnu::destructor]] void finish_runtime() {
  if (::getpid() != first_process) return;
  query("exit", [](Call& call) {
    the<Backlog>().abandon();
    call.ask(protocol::Finish{});
    send_summary();
  });
}

void trace_answer(Call& call, Range answer, const Place& place) {
  if (kDeviceAddresses.holds(answer.begin)) {
    Finding finding = describe_device_pointer_on_host("wbSolution is given", answer.begin);
    finding.place = place;
    report(std::move(finding));
    stop();
  }
  the<UnsetCells>().check_answer(answer, place);
  check_watches({.range = answer, .is_answer = true}, place);
  if (const uint64_t valid = valid_host_bytes(answer); valid < answer.size()) {
    report_bad_host_access("wbSolution reads", answer, answer.begin + valid, place);
    unpoison(answer);  // or the wb library's own read would be reported too
    answer.end = answer.begin + valid;
  }
  if (answer.size() > protocol::kLargestTracedAnswer) return;
  const auto write = [&](const Sink& sink) {
    sink(reinterpret_cast<const void*>(answer.begin), answer.size());
  };
  call.ask(protocol::HandIn{answer}, {answer.size(), write});
}

}  // namespace

extern "C" void warpgrade_answer_handed_in(const void* data, size_t bytes, const char* file,
                                           int line) {
  static bool is_first = true;  // only the first answer is judged
  query("wbSolution", [&](Call& call) {
    Place place = call.caller().place;
    if (place.line == 0 && file != nullptr) place = {file, line};
    if (std::exchange(is_first, false) && data != nullptr)
      trace_answer(call, {address_of(data), address_of(data) + bytes}, place);
  });
}

}  // namespace warpgrade::vgpu::host
