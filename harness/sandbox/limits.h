#pragma once

#include <cstdint>

namespace warpgrade::sandbox {

inline constexpr uint64_t kMiB = uint64_t{1} << 20;

/// Each limit covers the program and everything that it starts. Zero means no limit.
struct Limits {
  /// Neither clock runs while the program waits for a free core, so load changes no verdict.
  double cpu_seconds = 20;
  double idle_seconds = 10;  ///< time with every thread asleep

  uint64_t memory_bytes = 2048 * kMiB;  ///< touched, not merely reserved
  uint64_t output_bytes = 4 * kMiB;     ///< standard output and error together, when captured
  uint64_t channel_bytes = 512 * kMiB;
  uint64_t disk_bytes = 512 * kMiB;  ///< beyond what the writable folders held at the start
  uint64_t files = 2000;             ///< likewise
  uint64_t processes = 64;           ///< at one time
  uint64_t threads = 1024;           ///< likewise

  static constexpr Limits none() { return {0, 0, 0, 0, 0, 0, 0, 0, 0}; }
};

template <class Amount>
constexpr bool over(Amount used, Amount limit) {
  return limit > 0 && used > limit;
}

/// How a program ended. Every value from `cpu_limit` on is one of the Limits.
enum class End {
  exited,
  signalled,
  cpu_limit,
  idle_limit,
  memory_limit,
  output_limit,
  channel_limit,
  disk_limit,
  file_limit,
  process_limit,
  thread_limit,
};

}  // namespace warpgrade::sandbox
