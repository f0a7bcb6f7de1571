#include "vgpu/client/stopwatch.h"

#include "vgpu/client/entry.h"
#include "vgpu/client/findings.h"

namespace warpgrade::vgpu::host {

void Stopwatch::on_clock_reading() {
  ++readings_;
  if (!is_timing_launch_.exchange(false)) return;
  const Entry entry;
  report_here(
      {.kind = Kind::missing_sync,
       .severity = Severity::warning,
       .message = "the clock is read before the kernel has been waited for, so the time "
                  "is only that of the launch",
       .hint = "Call cudaDeviceSynchronize before this line, or time the kernel with events.",
       .related = {{launch_, "launched here"}}});
}

void Stopwatch::on_launch(const Place& place) {
  launch_ = place;
  is_timing_launch_ = readings_ % 2 == 1;
}

void Stopwatch::on_wait() { is_timing_launch_ = false; }

}  // namespace warpgrade::vgpu::host
