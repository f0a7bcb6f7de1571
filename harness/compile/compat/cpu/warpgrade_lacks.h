/* What stands in for code that needs something which the virtual GPU lacks. */
#pragma once

#ifdef __CUDA__
#define __WG_ANYWHERE __attribute__((host, device, always_inline, nodebug)) inline
#else
#define __WG_ANYWHERE __attribute__((always_inline, nodebug)) __inline__
#endif

#ifdef __cplusplus
extern "C" int __cudaLacks(const char* what);

/* A variable of this type may be declared, but every statement that uses it is set aside. */
struct __wg_lacked {
  __wg_lacked() = default;
  template <class T>
  __WG_ANYWHERE constexpr __wg_lacked(T) {}
};
#else
int __cudaLacks(const char* what);
typedef void* __wg_lacked;
#endif

/* Ends the run as unsupported. The trap tells the compiler that nothing follows. */
#ifdef __CUDA_ARCH__
#define __wg_lack(name, feature)         \
  ({                                     \
    __asm__ volatile("lacks " name ";"); \
    __builtin_trap();                    \
    0;                                   \
  })
#else
static __WG_ANYWHERE void __wg_stop_for(const char* what) { __cudaLacks(what); }
#define __wg_lack(name, feature) (__wg_stop_for("'" name "' (" feature ")"), __builtin_trap(), 0)
#endif
