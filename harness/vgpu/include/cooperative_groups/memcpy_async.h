// Copies to shared memory that a group starts together and waits for later.
#pragma once

#include "../cooperative_groups.h"
#include "../cuda_pipeline_primitives.h"

#ifdef __CUDA__
namespace cooperative_groups {

template <class Group, class T, class Size>
__WG_DEVICE void memcpy_async(const Group& group, T* to, const T* from, const Size& size) {
  const size_t bytes = (size_t)size;
  const size_t step = ((size_t)to | (size_t)from | bytes) % 4 == 0 ? 4 : 1;
  const bool is_async = step == 4 && __isShared(to) && __isGlobal(from);
  for (size_t at = group.thread_rank() * step; at < bytes; at += group.size() * step) {
    char* target = (char*)to + at;
    const char* source = (const char*)from + at;
    if (is_async) {
      __pipeline_memcpy_async(target, source, 4);
    } else if (step == 4) {
      *(unsigned*)target = *(const unsigned*)source;
    } else {
      *target = *source;
    }
  }
  __pipeline_commit();
}

/// This form counts elements, and copies as many as both sides have.
template <class Group, class T, class ToSize, class FromSize>
__WG_DEVICE void memcpy_async(const Group& group, T* to, const ToSize& to_count, const T* from,
                              const FromSize& from_count) {
  const size_t count = (size_t)to_count < (size_t)from_count ? to_count : from_count;
  cooperative_groups::memcpy_async(group, to, from, count * sizeof(T));
}

template <unsigned Pending, class Group>
__WG_DEVICE void wait_prior(const Group& group) {
  __pipeline_wait_prior(Pending);
  group.sync();
}

template <class Group>
__WG_DEVICE void wait(const Group& group) {
  cooperative_groups::wait_prior<0>(group);
}

}  // namespace cooperative_groups
#endif
