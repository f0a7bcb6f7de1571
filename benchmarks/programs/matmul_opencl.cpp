// matmul_opencl PLATFORM SIZE ROWS: the kernel of matmul.cu, for the first ROWS rows of the
// product, on the platform whose name contains PLATFORM.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <cstdlib>
#include <cstring>

#include "matrices.h"

const char* kSource = R"(
#define TILE 16
__kernel void multiply(__global const float* a, __global const float* b, __global float* c, int size) {
  __local float a_tile[TILE][TILE];
  __local float b_tile[TILE][TILE];
  const int x = get_local_id(0);
  const int y = get_local_id(1);
  const int column = get_global_id(0);
  const int row = get_global_id(1);
  float sum = 0;
  for (int start = 0; start < size; start += TILE) {
    a_tile[y][x] = a[row * size + start + x];
    b_tile[y][x] = b[(start + y) * size + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE; ++k) sum += a_tile[y][k] * b_tile[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * size + column] = sum;
})";

cl_device_id device_of(const char* platform_name) {
  cl_platform_id platforms[16];
  cl_uint count = 0;
  clGetPlatformIDs(16, platforms, &count);
  for (cl_uint i = 0; i < count && i < 16; ++i) {
    char name[256] = "";
    cl_device_id device = nullptr;
    clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, nullptr);
    clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_CPU, 1, &device, nullptr);
    if (device != nullptr && std::strstr(name, platform_name) != nullptr) return device;
  }
  std::fprintf(stderr, "no OpenCL platform is named %s\n", platform_name);
  std::exit(1);
}

int main(int, char** argv) {
  cl_device_id device = device_of(argv[1]);
  const int size = std::atoi(argv[2]);
  const int rows = std::atoi(argv[3]);
  const size_t bytes = sizeof(float) * size * size;
  std::vector<float> a = make_matrix(size, 7), b = make_matrix(size, 5), c(size * size);

  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);
  cl_program program = clCreateProgramWithSource(context, 1, &kSource, nullptr, nullptr);
  clBuildProgram(program, 1, &device, "", nullptr, nullptr);
  cl_kernel kernel = clCreateKernel(program, "multiply", nullptr);
  float* contents[] = {a.data(), b.data(), c.data()};
  cl_mem buffers[3];
  for (int i = 0; i < 3; ++i) {
    buffers[i] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, contents[i], nullptr);
    clSetKernelArg(kernel, i, sizeof(cl_mem), static_cast<const void*>(&buffers[i]));
  }
  clSetKernelArg(kernel, 3, sizeof size, &size);

  const auto launch = [&](size_t width, size_t height) {
    const size_t items[] = {width, height};
    const size_t group[] = {kTile, kTile};
    clEnqueueNDRangeKernel(queue, kernel, 2, nullptr, items, group, 0, nullptr, nullptr);
    clFinish(queue);
  };
  launch(kTile, kTile);  // PoCL compiles for a group's shape when it first meets it
  const std::clock_t start = std::clock();
  launch(size, rows);
  const std::clock_t end = std::clock();

  clEnqueueReadBuffer(queue, buffers[2], CL_TRUE, 0, bytes, c.data(), 0, nullptr, nullptr);
  return report(start, end, a.data(), b.data(), c.data(), size, rows);
}
