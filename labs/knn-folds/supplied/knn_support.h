// Reading, writing and OpenCL set-up for the nearest-neighbours lab. Use as much of it as you like.
#pragma once

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

enum { kFeatures = 20, kFolds = 5, kMostRows = 5430, kMostLabels = 10 };

typedef struct {
  int features[kFeatures];
  int label;
} Row;

/// Ends the program unless an OpenCL call succeeded.
static inline void check(cl_int status, const char* what) {
  if (status == CL_SUCCESS) return;
  fprintf(stderr, "%s failed with error %d\n", what, status);
  exit(1);
}

static inline FILE* open_file(const char* name, const char* mode) {
  FILE* file = fopen(name, mode);
  if (file != NULL) return file;
  perror(name);
  exit(1);
}

/// Fills `rows`, which has room for kMostRows, and returns how many there are.
static inline int read_rows(Row* rows) {
  FILE* file = open_file("dataset.csv", "r");
  int count = 0;
  int id = 0;
  while (count < kMostRows && fscanf(file, "%d", &id) == 1) {
    int fields = 0;
    for (int i = 0; i < kFeatures; ++i) fields += fscanf(file, ",%d", &rows[count].features[i]);
    if (fields + fscanf(file, ",%d", &rows[count].label) == kFeatures + 1) ++count;
  }
  fclose(file);
  return count;
}

static inline void read_settings(unsigned* seed, int* k) {
  FILE* file = open_file("settings.txt", "r");
  if (fscanf(file, "%u %d", seed, k) != 2) exit(1);
  fclose(file);
}

/// Writes both output files. `rows` and `predictions` are in the order after the shuffle.
static inline void write_results(const Row* rows, const int* predictions, int count) {
  FILE* labels = open_file("predictions.raw", "w");
  FILE* accuracy = open_file("accuracy.txt", "w");
  fprintf(labels, "%d\n", count);
  for (int fold = 0; fold < kFolds; ++fold) {
    const int first = fold * count / kFolds;
    const int end = (fold + 1) * count / kFolds;
    int right = 0;
    for (int row = first; row < end; ++row) {
      fprintf(labels, "%d\n", predictions[row]);
      right += predictions[row] == rows[row].label;
    }
    fprintf(accuracy, "%d/%d\n", right, end - first);
  }
  fclose(labels);
  fclose(accuracy);
}

typedef struct {
  cl_context context;
  cl_command_queue queue;
  cl_kernel kernel;
} Device;

/// Builds `source` for the first device of the first platform, or prints why it cannot.
static inline Device open_device(const char* source, const char* kernel_name) {
  cl_platform_id platform;
  cl_device_id id;
  cl_int status;
  Device device;
  check(clGetPlatformIDs(1, &platform, NULL), "clGetPlatformIDs");
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &id, NULL), "clGetDeviceIDs");
  device.context = clCreateContext(NULL, 1, &id, NULL, NULL, &status);
  check(status, "clCreateContext");
  device.queue = clCreateCommandQueue(device.context, id, 0, &status);
  check(status, "clCreateCommandQueue");
  cl_program program = clCreateProgramWithSource(device.context, 1, &source, NULL, &status);
  check(status, "clCreateProgramWithSource");
  if (clBuildProgram(program, 1, &id, "", NULL, NULL) != CL_SUCCESS) {
    static char log[1 << 16];
    clGetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, sizeof log - 1, log, NULL);
    fprintf(stderr, "%s\n", log);
    exit(1);
  }
  device.kernel = clCreateKernel(program, kernel_name, &status);
  check(status, "clCreateKernel");
  return device;
}

/// A buffer that starts as a copy of `data`, or unset if that is null.
static inline cl_mem make_buffer(Device device, size_t bytes, void* data) {
  cl_int status;
  const cl_mem_flags flags = CL_MEM_READ_WRITE | (data != NULL ? CL_MEM_COPY_HOST_PTR : 0);
  cl_mem buffer = clCreateBuffer(device.context, flags, bytes, data, &status);
  check(status, "clCreateBuffer");
  return buffer;
}
