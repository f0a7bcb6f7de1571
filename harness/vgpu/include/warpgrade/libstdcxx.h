/* Since GCC 15, functions such as std::array's operator[] name a host function in their assertions,
   which clang refuses in a kernel. These overloads are what the device calls instead. */
#pragma once

namespace std {
__device__ inline void __glibcxx_assert_fail() {}
[[noreturn]] __device__ inline void __glibcxx_assert_fail(const char*, int, const char*,
                                                          const char*) noexcept {
  __builtin_trap();
}
}  // namespace std
