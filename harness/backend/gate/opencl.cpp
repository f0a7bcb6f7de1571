#include <cstddef>

#include "backend/gate/gate.h"

extern "C" {

int __real_clEnqueueNDRangeKernel(void*, void*, unsigned, const size_t*, const size_t*,
                                  const size_t*, unsigned, void* const*, void**);
int clEnqueueMarkerWithWaitList(void*, unsigned, void* const*, void**);

int __wrap_clEnqueueNDRangeKernel(void* queue, void* kernel, unsigned dimensions,
                                  const size_t* offset, const size_t* global, const size_t* local,
                                  unsigned waits, void* const* wait_list, void** event) {
  // A marker gives the program the event that it may wait for.
  if (warpgrade::backend::gate_is_shut()) {
    return clEnqueueMarkerWithWaitList(queue, waits, wait_list, event);
  }
  return __real_clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, waits,
                                       wait_list, event);
}
}
