#pragma once

#include "vgpu/device/check/reporter.h"
#include "vgpu/device/check/sync_order.h"

namespace warpgrade::vgpu {

/// Two accesses to the same bytes, by different threads, that nothing orders. Not both are reads.
struct Conflict {
  const Access& access;
  int lane;
  Stamp earlier;
  /// The write, or the later of two, gives a value that another thread has written too.
  bool same_value;
  /// `earlier` stands for accesses of other threads too, which were not kept.
  bool hides_others = false;
};

/// Reports the conflict, unless it is a proper way for threads to signal.
void report_conflict(Reporter& reporter, const Context& context, const SyncOrder& order,
                     const Conflict& conflict);

}  // namespace warpgrade::vgpu
