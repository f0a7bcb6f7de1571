/* NVTX marks ranges for a profiler. There is none here, so these do nothing. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))
#define NVTX_NO_PUSH_POP_TRACKING (-2)

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st* nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st* nvtxStringHandle_t;

typedef enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;

typedef enum nvtxMessageType_t {
  NVTX_MESSAGE_UNKNOWN,
  NVTX_MESSAGE_TYPE_ASCII,
  NVTX_MESSAGE_TYPE_UNICODE,
  NVTX_MESSAGE_TYPE_REGISTERED
} nvtxMessageType_t;

typedef enum nvtxPayloadType_t {
  NVTX_PAYLOAD_UNKNOWN,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
  NVTX_PAYLOAD_TYPE_INT64,
  NVTX_PAYLOAD_TYPE_DOUBLE,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
  NVTX_PAYLOAD_TYPE_INT32,
  NVTX_PAYLOAD_TYPE_FLOAT
} nvtxPayloadType_t;

typedef union nvtxMessageValue_t {
  const char* ascii;
  const wchar_t* unicode;
  nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef struct nvtxEventAttributes_v2 {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType, reserved0;
  union {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
    uint32_t uiValue;
    int32_t iValue;
    float fValue;
  } payload;
  int32_t messageType;
  nvtxMessageValue_t message;
} nvtxEventAttributes_t;

#define __WG_IDLE(name, ...) \
  static inline void name(__VA_ARGS__) {}
#define __WG_GIVING(T, value, name, ...) \
  static inline T name(__VA_ARGS__) { return value; }
#define __WG_DEPTH(...) __WG_GIVING(int, NVTX_NO_PUSH_POP_TRACKING, __VA_ARGS__)
#define __WG_WITH_TEXT(suffix, Text)                                                              \
  __WG_IDLE(nvtxMark##suffix, Text text)                                                          \
  __WG_IDLE(nvtxNameCategory##suffix, uint32_t category, Text text)                               \
  __WG_IDLE(nvtxNameOsThread##suffix, uint32_t thread, Text text)                                 \
  __WG_IDLE(nvtxNameCudaDevice##suffix, int device, Text text)                                    \
  __WG_IDLE(nvtxNameCudaStream##suffix, void* stream, Text text)                                  \
  __WG_IDLE(nvtxNameCudaEvent##suffix, void* event, Text text)                                    \
  __WG_IDLE(nvtxDomainNameCategory##suffix, nvtxDomainHandle_t domain, uint32_t category,         \
            Text text)                                                                            \
  __WG_DEPTH(nvtxRangePush##suffix, Text text)                                                    \
  __WG_GIVING(nvtxRangeId_t, 0, nvtxRangeStart##suffix, Text text)                                \
  __WG_GIVING(nvtxDomainHandle_t, 0, nvtxDomainCreate##suffix, Text text)                         \
  __WG_GIVING(nvtxStringHandle_t, 0, nvtxDomainRegisterString##suffix, nvtxDomainHandle_t domain, \
              Text text)

__WG_WITH_TEXT(A, const char*)
__WG_WITH_TEXT(W, const wchar_t*)
__WG_IDLE(nvtxInitialize, const void* reserved)
__WG_IDLE(nvtxMarkEx, const nvtxEventAttributes_t* event)
__WG_IDLE(nvtxRangeEnd, nvtxRangeId_t range)
__WG_IDLE(nvtxDomainDestroy, nvtxDomainHandle_t domain)
__WG_IDLE(nvtxDomainMarkEx, nvtxDomainHandle_t domain, const nvtxEventAttributes_t* event)
__WG_IDLE(nvtxDomainRangeEnd, nvtxDomainHandle_t domain, nvtxRangeId_t range)
__WG_DEPTH(nvtxRangePushEx, const nvtxEventAttributes_t* event)
__WG_DEPTH(nvtxRangePop, void)
__WG_DEPTH(nvtxDomainRangePushEx, nvtxDomainHandle_t domain, const nvtxEventAttributes_t* event)
__WG_DEPTH(nvtxDomainRangePop, nvtxDomainHandle_t domain)
__WG_GIVING(nvtxRangeId_t, 0, nvtxRangeStartEx, const nvtxEventAttributes_t* event)
__WG_GIVING(nvtxRangeId_t, 0, nvtxDomainRangeStartEx, nvtxDomainHandle_t domain,
            const nvtxEventAttributes_t* event)
#undef __WG_WITH_TEXT
#undef __WG_DEPTH
#undef __WG_GIVING
#undef __WG_IDLE

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxDomainCreate nvtxDomainCreateA
#define nvtxNameCategory nvtxNameCategoryA
#define nvtxNameOsThread nvtxNameOsThreadA
#define nvtxNameCudaStream nvtxNameCudaStreamA
