/* The few Windows calls that lab programs make: timers, sleeping and the console's code page. */
#pragma once

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef int BOOL;
typedef unsigned char BYTE;
typedef uint16_t WORD;
typedef uint32_t DWORD;
typedef int32_t LONG;
typedef unsigned int UINT;
typedef long long LONGLONG;
typedef unsigned long long ULONGLONG;

typedef union {
  struct {
    DWORD LowPart;
    LONG HighPart;
  };
  LONGLONG QuadPart;
} LARGE_INTEGER;

#ifndef TRUE
#define TRUE 1
#define FALSE 0
#endif
#define CP_UTF8 65001
#define WINAPI

static inline BOOL QueryPerformanceFrequency(LARGE_INTEGER* __frequency) {
  __frequency->QuadPart = 1000000000;
  return 1;
}

static inline BOOL QueryPerformanceCounter(LARGE_INTEGER* __count) {
  struct timespec __now;
  clock_gettime(CLOCK_MONOTONIC, &__now);
  __count->QuadPart = __now.tv_sec * 1000000000LL + __now.tv_nsec;
  return 1;
}

static inline ULONGLONG GetTickCount64(void) {
  LARGE_INTEGER __count;
  QueryPerformanceCounter(&__count);
  return __count.QuadPart / 1000000;
}

static inline DWORD GetTickCount(void) { return (DWORD)GetTickCount64(); }
static inline DWORD timeGetTime(void) { return GetTickCount(); }

/* Programs sleep so that a person can read their window. */
static inline void Sleep(DWORD __milliseconds) { (void)__milliseconds; }

static inline BOOL SetConsoleCP(UINT __page) { return __page != 0; }
static inline BOOL SetConsoleOutputCP(UINT __page) { return __page != 0; }
