// Loads and stores with cache hints, and address spaces. The virtual GPU has no caches.
#pragma once

#include <stddef.h>

#include "../host_defines.h"

template <class T>
struct __wg_same {
  typedef T type;
};

#define __WG_LOAD(name)                  \
  template <class T>                     \
  __WG_DEVICE T name(const T* address) { \
    return *address;                     \
  }
#define __WG_STORE(name)                                                 \
  template <class T>                                                     \
  __WG_DEVICE void name(T* address, typename __wg_same<T>::type value) { \
    *address = value;                                                    \
  }
#define __WG_SPACE(Name, name, number)                                                             \
  __WG_DEVICE unsigned __is##Name(const void* address) { return __nvvm_isspacep_##name(address); } \
  __WG_DEVICE size_t __wg_to_##name(const void* address) {                                         \
    return (size_t)(const __attribute__((address_space(number))) void*)address;                    \
  }                                                                                                \
  __WG_DEVICE void* __wg_from_##name(size_t offset) {                                              \
    return (void*)(__attribute__((address_space(number))) void*)offset;                            \
  }

__WG_LOAD(__ldg)
__WG_LOAD(__ldca)
__WG_LOAD(__ldcg)
__WG_LOAD(__ldcs)
__WG_LOAD(__ldlu)
__WG_LOAD(__ldcv)
__WG_STORE(__stwb)
__WG_STORE(__stcg)
__WG_STORE(__stcs)
__WG_STORE(__stwt)
__WG_SPACE(Global, global, 1)
__WG_SPACE(Shared, shared, 3)
__WG_SPACE(Constant, const, 4)
__WG_SPACE(Local, local, 5)
#undef __WG_SPACE
#undef __WG_STORE
#undef __WG_LOAD

__WG_DEVICE void* __nv_associate_access_property(const void* address, unsigned long long) {
  return (void*)address;
}

#define __cvta_generic_to_global __wg_to_global
#define __cvta_generic_to_shared __wg_to_shared
#define __cvta_generic_to_constant __wg_to_const
#define __cvta_generic_to_local __wg_to_local
#define __cvta_global_to_generic __wg_from_global
#define __cvta_shared_to_generic __wg_from_shared
#define __cvta_constant_to_generic __wg_from_const
#define __cvta_local_to_generic __wg_from_local
