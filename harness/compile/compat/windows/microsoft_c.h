/* Names that only Microsoft's C library has. A program gets them when it fails without them. */
#pragma once

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "tchar.h"

#define __int8 char
#define __int16 short
#define __int32 int
#define __int64 long long
#define __forceinline inline
#define __cdecl
#define __stdcall

#define __min(a, b) ((a) < (b) ? (a) : (b))
#define __max(a, b) ((a) > (b) ? (a) : (b))
#define _countof(array) (sizeof(array) / sizeof((array)[0]))

/* The _s forms of scanf take a size after each string. Without strings, or with one that comes
   last, they are the plain forms. */
#define scanf_s scanf
#define fscanf_s fscanf
#define sscanf_s sscanf
#define printf_s printf
#define fprintf_s fprintf
#define strtok_s strtok_r
#define _snprintf snprintf
#define _strdup strdup
#define _stricmp strcasecmp
#define _isnan isnan
#define _finite isfinite
#define _aligned_free free

typedef int errno_t;

static inline errno_t fopen_s(FILE** __file, const char* __name, const char* __mode) {
  *__file = fopen(__name, __mode);
  return *__file != NULL ? 0 : errno;
}

static inline void* _aligned_malloc(size_t __bytes, size_t __alignment) {
  void* __memory = NULL;
  if (__alignment < sizeof(void*)) __alignment = sizeof(void*);
  return posix_memalign(&__memory, __alignment, __bytes) == 0 ? __memory : NULL;
}

static inline errno_t memcpy_s(void* __to, size_t __room, const void* __from, size_t __bytes) {
  if (__bytes > __room) return ERANGE;
  memcpy(__to, __from, __bytes);
  return 0;
}

static inline errno_t strcpy_s(char* __to, size_t __room, const char* __from) {
  return memcpy_s(__to, __room, __from, strlen(__from) + 1);
}

static inline errno_t strcat_s(char* __to, size_t __room, const char* __from) {
  const size_t __used = strlen(__to);
  return __used < __room ? strcpy_s(__to + __used, __room - __used, __from) : ERANGE;
}

static inline int sprintf_s(char* __to, size_t __room, const char* __format, ...) {
  va_list __values;
  va_start(__values, __format);
  const int __length = vsnprintf(__to, __room, __format, __values);
  va_end(__values);
  return __length;
}

#ifdef __cplusplus
template <size_t __room>
errno_t strcpy_s(char (&__to)[__room], const char* __from) {
  return strcpy_s(__to, __room, __from);
}

template <size_t __room>
errno_t strcat_s(char (&__to)[__room], const char* __from) {
  return strcat_s(__to, __room, __from);
}

template <size_t __room, class... __Values>
int sprintf_s(char (&__to)[__room], const char* __format, __Values... __values) {
  return snprintf(__to, __room, __format, __values...);
}
#endif
