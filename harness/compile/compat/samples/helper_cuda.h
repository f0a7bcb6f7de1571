/* The calls that programs know from the helper_cuda.h of NVIDIA's samples, which is no part of the
   toolkit. A copy that is handed in is used in place of this one. */
#pragma once

#include <cuda_runtime.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "helper_string.h"

#ifndef MAX
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif

inline const char* _cudaGetErrorEnum(cudaError_t error) { return cudaGetErrorName(error); }
/* The libraries' statuses are known by their numbers alone. */
template <class Status>
const char* _cudaGetErrorEnum(Status) {
  return "a library's error";
}

template <class Status>
void check(Status status, const char* call, const char* file, int line) {
  if (!status) return;
  fprintf(stderr, "%s:%d: %s failed with code %d (%s)\n", file, line, call, (int)status,
          _cudaGetErrorEnum(status));
  exit(EXIT_FAILURE);
}

inline bool __wg_show_last_error(const char* what, const char* file, int line) {
  const cudaError_t error = cudaGetLastError();
  if (error == cudaSuccess) return false;
  fprintf(stderr, "%s:%d: %s: code %d (%s)\n", file, line, what, (int)error,
          cudaGetErrorString(error));
  return true;
}

#define checkCudaErrors(call) check((call), #call, __FILE__, __LINE__)
#define printLastCudaError(what) ((void)__wg_show_last_error(what, __FILE__, __LINE__))
#define getLastCudaError(what) \
  (__wg_show_last_error(what, __FILE__, __LINE__) ? exit(EXIT_FAILURE) : (void)0)

inline int ftoi(float value) { return (int)(value < 0 ? value - 0.5 : value + 0.5); }

inline int _ConvertSMVer2Cores(int major, int minor) {
  if (major == 3) return 192;
  return major == 7 || ((major == 6 || major == 8) && minor == 0) ? 64 : 128;
}

inline const char* _ConvertSMVer2ArchName(int major, int minor) {
  static const char* const names[] = {"Kepler", "Kepler", "Maxwell", "Pascal",
                                      "Volta",  "Ampere", "Hopper"};
  if (major == 7 && minor == 5) return "Turing";
  if (major == 8 && minor == 9) return "Ada";
  return major > 9 ? "Blackwell" : names[major < 3 ? 0 : major - 3];
}

inline int gpuGetMaxGflopsDeviceId() { return 0; }

/* Returns the device, or its negative if there is no such one. */
inline int gpuDeviceInit(int device) {
  int count = 0;
  checkCudaErrors(cudaGetDeviceCount(&count));
  if (device < 0) device = 0;
  if (device >= count) return -device;
  checkCudaErrors(cudaSetDevice(device));
  return device;
}

inline int findCudaDevice(int argc, const char** argv) {
  const int device = gpuDeviceInit(getCmdLineArgumentInt(argc, argv, "device"));
  if (device >= 0) return device;
  fprintf(stderr, "there is no device %d\n", -device);
  exit(EXIT_FAILURE);
}

inline int findIntegratedGPU() { return -1; }

inline bool checkCudaCapabilities(int major, int minor) {
  int device = 0;
  cudaDeviceProp properties;
  checkCudaErrors(cudaGetDevice(&device));
  checkCudaErrors(cudaGetDeviceProperties(&properties, device));
  return properties.major > major || (properties.major == major && properties.minor >= minor);
}
