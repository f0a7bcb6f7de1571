// libcu++'s barriers, pipelines and semaphores read the clock while they wait, to choose how long
// to sleep. Such a loop never repeats itself, so a wait that cannot end would not be seen as a
// deadlock. In a kernel, a wait with no time limit is a plain loop here.
#pragma once

#define __cccl_thread_poll_with_backoff __wg_poll_by_the_clock
#include_next <cuda/std/__thread/threading_support.h>
#undef __cccl_thread_poll_with_backoff

_LIBCUDACXX_BEGIN_NAMESPACE_STD

template <class Test>
_LIBCUDACXX_HIDE_FROM_ABI bool __cccl_thread_poll_with_backoff(
    Test&& is_over, chrono::nanoseconds limit = chrono::nanoseconds::zero()) {
#ifdef __CUDA_ARCH__
  if (limit == chrono::nanoseconds::zero()) {
    while (!is_over()) {
    }
    return true;
  }
#endif
  return __wg_poll_by_the_clock(is_over, limit);
}

_LIBCUDACXX_END_NAMESPACE_STD
