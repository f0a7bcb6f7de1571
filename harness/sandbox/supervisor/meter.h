#pragma once

#include <algorithm>
#include <optional>

#include "sandbox/limits.h"
#include "sandbox/supervisor/census.h"

namespace warpgrade::sandbox {

inline constexpr double kSecondsBetweenLooks = 0.01;

/// Holds a series of looks at a program against its limits.
class Meter {
 public:
  explicit Meter(const Limits& limits) : limits_(limits) {}

  /// `seconds` have passed since the last look. Returns the limit that was passed, if any.
  std::optional<End> add(const Census& census, double seconds) {
    // A long gap means that the machine was busy or suspended, which is no fault of the program.
    seconds = std::min(seconds, 10 * kSecondsBetweenLooks);
    elapsed_seconds_ += seconds;
    if (census.activity == Activity::asleep) idle_seconds_ += seconds;
    if (census.activity == Activity::stopped) stopped_seconds_ += seconds;
    // A slow disk is the machine's fault, but a program can also put itself in that state.
    if (census.activity == Activity::waiting_for_disk) idle_seconds_ += seconds / 10;
    peak_memory_bytes_ = std::max(peak_memory_bytes_, census.memory_bytes);

    if (over(census.processes, limits_.processes)) return End::process_limit;
    if (over(census.threads, limits_.threads)) return End::thread_limit;
    if (out_of_memory(census, seconds)) return End::memory_limit;
    if (over(census.unlinked_bytes, limits_.disk_bytes)) return End::disk_limit;
    if (over(census.cpu_seconds, limits_.cpu_seconds)) return End::cpu_limit;
    if (over(idle_seconds_, limits_.idle_seconds)) return End::idle_limit;
    return std::nullopt;
  }

  /// The program has long been ready to run, but was stopped or got too little of the machine to
  /// reach a limit.
  bool starved() const {
    if (over(stopped_seconds_, limits_.idle_seconds)) return true;
    return limits_.cpu_seconds > 0 &&
           elapsed_seconds_ - idle_seconds_ > 60 + 100 * limits_.cpu_seconds;
  }

  uint64_t peak_memory_bytes() const { return peak_memory_bytes_; }

 private:
  /// A fresh child shows its parent's memory as its own until it executes another program, so a sum
  /// that is only a little too high must last.
  bool out_of_memory(const Census& census, double seconds) {
    const uint64_t limit = limits_.memory_bytes;
    seconds_over_memory_ = over(census.memory_bytes, limit) ? seconds_over_memory_ + seconds : 0;
    return over(census.largest_memory_bytes, limit) || over(census.memory_bytes, 2 * limit) ||
           seconds_over_memory_ > 1;
  }

  Limits limits_;
  double elapsed_seconds_ = 0;
  double idle_seconds_ = 0;
  double stopped_seconds_ = 0;
  double seconds_over_memory_ = 0;
  uint64_t peak_memory_bytes_ = 0;
};

}  // namespace warpgrade::sandbox
