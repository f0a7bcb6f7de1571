// Reductions and scans over a tile or a coalesced group.
#pragma once

#include "../cooperative_groups.h"

#ifdef __CUDA__
namespace cooperative_groups {

#define __WG_OPERATION(name, result)                                   \
  template <class T>                                                   \
  struct name {                                                        \
    __WG_DEVICE_MEMBER T operator()(T a, T b) const { return result; } \
  };
// clang-format off
__WG_OPERATION(plus, a + b) __WG_OPERATION(less, b < a ? b : a) __WG_OPERATION(greater, a < b ? b : a)
__WG_OPERATION(bit_and, a & b) __WG_OPERATION(bit_or, a | b) __WG_OPERATION(bit_xor, a ^ b)
#undef __WG_OPERATION

template <class Group, class T, class Operation = plus<T>>
        // clang-format on
        __WG_DEVICE T inclusive_scan(const Group& group, T value, Operation combine = Operation()) {
  for (unsigned step = 1; step < group.size(); step *= 2) {
    const T before = group.shfl_up(value, step);
    if (group.thread_rank() >= step) value = combine(before, value);
  }
  return value;
}

template <class Group, class T, class Operation = plus<T>>
__WG_DEVICE T exclusive_scan(const Group& group, T value, Operation combine = Operation()) {
  const T before = group.shfl_up(inclusive_scan(group, value, combine), 1);
  return group.thread_rank() == 0 ? T() : before;
}

template <class Group, class T, class Operation>
__WG_DEVICE T reduce(const Group& group, T value, Operation combine) {
  return group.shfl(inclusive_scan(group, value, combine), group.size() - 1);
}

}  // namespace cooperative_groups
#endif
