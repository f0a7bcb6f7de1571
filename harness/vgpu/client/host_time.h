#pragma once

// Kernels are limited by an instruction budget, so their time must count against nothing.
// WARPGRADE_HOST_SECONDS limits the processor time that the rest of the program uses.

namespace warpgrade::vgpu::host {

void start_host_time_limit();

/// Call this inside an Entry.
void stop_if_host_time_is_up();

/// Marks the time in which the engine runs.
class EngineTime {
 public:
  EngineTime();
  ~EngineTime();
  EngineTime(const EngineTime&) = delete;
  EngineTime& operator=(const EngineTime&) = delete;

  /// Whether this thread is in the engine, where a crash is no fault of the student's.
  static bool running_here();

 private:
  double started_;
};

}  // namespace warpgrade::vgpu::host
