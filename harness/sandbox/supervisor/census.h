#pragma once

#include <sys/types.h>

#include <cstdint>

namespace warpgrade::sandbox {

/// In rising order: the busiest thread speaks for all.
enum class Activity { asleep, stopped, waiting_for_disk, runnable };

/// One look at every process of a session.
struct Census {
  uint64_t processes = 0;
  uint64_t threads = 0;
  double cpu_seconds = 0;  ///< with that of the children they have reaped
  uint64_t memory_bytes = 0;
  uint64_t largest_memory_bytes = 0;
  uint64_t unlinked_bytes = 0;  ///< in open files that no folder lists
  Activity activity = Activity::asleep;
};

/// Past `max_processes` (if not zero) it returns at once with only that count: under a fork bomb
/// the caller gets little CPU time.
Census take_census(pid_t session, uint64_t max_processes);

/// Kills the caller's own children, which include the orphans that it has adopted.
void kill_children();

}  // namespace warpgrade::sandbox
