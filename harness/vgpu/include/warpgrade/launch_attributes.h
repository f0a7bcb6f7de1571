/* cudaLaunchKernelEx, and the hints that it and streams take. Hints change nothing here. */
#pragma once

#include "../driver_types.h"

enum cudaAccessProperty {
  cudaAccessPropertyNormal,
  cudaAccessPropertyStreaming,
  cudaAccessPropertyPersisting
};

enum cudaSynchronizationPolicy {
  cudaSyncPolicyAuto = 1,
  cudaSyncPolicySpin,
  cudaSyncPolicyYield,
  cudaSyncPolicyBlockingSync
};

struct cudaAccessPolicyWindow {
  void* base_ptr;
  size_t num_bytes;
  float hitRatio;
  enum cudaAccessProperty hitProp, missProp;
};

typedef enum cudaLaunchAttributeID {
  cudaLaunchAttributeIgnore,
  cudaLaunchAttributeAccessPolicyWindow,
  cudaLaunchAttributeCooperative,
  cudaLaunchAttributeSynchronizationPolicy,
  cudaLaunchAttributeClusterDimension,
  cudaLaunchAttributeProgrammaticStreamSerialization = 6,
  cudaLaunchAttributePriority = 8
} cudaLaunchAttributeID;

typedef union cudaLaunchAttributeValue {
  char pad[64];
  struct cudaAccessPolicyWindow accessPolicyWindow;
  int cooperative;
  enum cudaSynchronizationPolicy syncPolicy;
  struct {
    unsigned int x, y, z;
  } clusterDim;
  int programmaticStreamSerializationAllowed;
  int priority;
} cudaLaunchAttributeValue;

typedef struct cudaLaunchAttribute_st {
  cudaLaunchAttributeID id;
  cudaLaunchAttributeValue val;
} cudaLaunchAttribute;

typedef struct cudaLaunchConfig_st {
  dim3 gridDim, blockDim;
  size_t dynamicSmemBytes;
  cudaStream_t stream;
  cudaLaunchAttribute* attrs;
  unsigned int numAttrs;
} cudaLaunchConfig_t;

/* Streams for a launch from a kernel. */
#define cudaStreamTailLaunch ((cudaStream_t)0x3)
#define cudaStreamFireAndForget ((cudaStream_t)0x4)

#define cudaStreamAttrID cudaLaunchAttributeID
#define cudaStreamAttrValue cudaLaunchAttributeValue
#define cudaStreamAttributeAccessPolicyWindow cudaLaunchAttributeAccessPolicyWindow
#define cudaStreamAttributeSynchronizationPolicy cudaLaunchAttributeSynchronizationPolicy

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel,
                                void** arguments);
cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaLaunchAttributeID attribute,
                                   const cudaLaunchAttributeValue* value);
cudaError_t cudaCtxResetPersistingL2Cache(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}

extern "C++" {
/// Passing the arguments on by value converts them to the kernel's own types.
template <class... Parameters>
struct __wg_launcher {
  __WG_HOST cudaError_t launch(const cudaLaunchConfig_t* config, const void* kernel,
                               Parameters... values) {
    void* arguments[] = {(void*)&values..., 0};
    return cudaLaunchKernelExC(config, kernel, arguments);
  }
};

template <class... Parameters, class... Arguments>
__WG_HOST cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config,
                                         void (*kernel)(Parameters...), Arguments&&... arguments) {
  return __wg_launcher<Parameters...>::launch(config, (const void*)kernel,
                                              static_cast<Arguments&&>(arguments)...);
}
}
#endif

#ifdef __CUDA__
/* A kernel starts only once the one before it in its stream has ended. */
__WG_DEVICE void cudaGridDependencySynchronize() {}
__WG_DEVICE void cudaTriggerProgrammaticLaunchCompletion() {}
#endif
