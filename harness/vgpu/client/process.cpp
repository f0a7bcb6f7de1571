// The start and end of the student's process, and the moment that it hands in its answer.

#include <unistd.h>

#include <utility>

#include "vgpu/client/executable.h"
#include "vgpu/client/host_faults.h"
#include "vgpu/client/host_time.h"
#include "vgpu/client/runtime.h"

namespace warpgrade::vgpu::host {
namespace {

pid_t first_process = 0;

[[gnu::constructor]] void start_runtime() {
  first_process = ::getpid();
  runtime();
  catch_host_faults();
  start_host_time_limit();
}

/// A library's destructors run after the program's own, which may still free device memory.
[[gnu::destructor]] void finish_runtime() {
  if (::getpid() != first_process) return;
  const Entry entry;
  runtime().finish();
}

void trace_answer(Runtime& state, Range answer, const Place& place) {
  if (is_device_address(answer.begin)) {
    Finding finding = describe_device_pointer_on_host("wbSolution is given", answer.begin);
    finding.place = place;
    state.log.add(std::move(finding));
    state.stop();
  }
  if (const uint64_t valid = valid_host_bytes(answer); valid < answer.size()) {
    Finding finding = describe_bad_host_access("wbSolution reads", answer, answer.begin + valid);
    finding.place = place;
    state.log.add(std::move(finding));
    unpoison(answer);  // or the wb library's own read would be reported too
    answer.end = answer.begin + valid;
  }
  state.check_host_access(answer, false, place);
  uint64_t from_kernels = state.returned.trace_answer(answer, place, state.log);
  const Buffer* shared = state.buffer_at(answer.begin);
  if (shared != nullptr && state.kernel_written.contains(shared->address))
    from_kernels = answer.size();
  state.transfers.answer_bytes_from_kernels = from_kernels;
}

}  // namespace

extern "C" void warpgrade_answer_handed_in(const void* data, size_t bytes, const char* file,
                                           int line) {
  static bool is_first = true;  // only the first answer is judged
  query("wbSolution", [&](Runtime& state) {
    Place place = student_place();
    if (place.line == 0 && file != nullptr) place = {file, line};
    if (std::exchange(is_first, false) && data != nullptr)
      trace_answer(state, {address_of(data), address_of(data) + bytes}, place);
    state.send_summary();
  });
}

}  // namespace warpgrade::vgpu::host
