#pragma once

// Finds a program that times a kernel without waiting for it, and so times only the launch.

#include <atomic>
#include <optional>

#include "model/finding.h"

namespace warpgrade::vgpu::host {

/// Readings of a clock are taken to come in pairs, a start and a stop.
class Stopwatch {
 public:
  /// Takes no lock unless a launch is being timed.
  void on_clock_reading();

  // Call these inside an Entry.
  void on_launch(const Place& place);
  void on_wait();

 private:
  std::atomic<uint64_t> readings_ = 0;
  std::atomic<bool> is_timing_launch_ = false;
  Place launch_;
};

}  // namespace warpgrade::vgpu::host
