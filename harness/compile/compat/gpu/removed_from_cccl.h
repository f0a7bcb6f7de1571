// Names that CCCL 3 dropped and that course material still uses. Both back ends get them.
#pragma once

#include <thrust/version.h>

#if THRUST_VERSION >= 300000
#include <cuda/functional>
#include <cuda/std/functional>

namespace thrust {

template <class Argument, class Result>
struct unary_function {
  typedef Argument argument_type;
  typedef Result result_type;
};

template <class First, class Second, class Result>
struct binary_function {
  typedef First first_argument_type;
  typedef Second second_argument_type;
  typedef Result result_type;
};

template <class T = void>
struct identity {
  __host__ __device__ T operator()(const T& value) const { return value; }
};

template <>
struct identity<void> : ::cuda::std::identity {};

}  // namespace thrust

namespace cub {

using Sum = ::cuda::std::plus<>;
using Max = ::cuda::maximum<>;
using Min = ::cuda::minimum<>;
using Equality = ::cuda::std::equal_to<>;

}  // namespace cub
#endif
