// kernels_opencl KERNEL SIZE PLATFORM [ROWS]: the kernels of kernels.cu, on the platform whose name
// contains PLATFORM. ROWS limits the rows of blocks.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "workload.h"

const char* kSource = R"(
#define TILE 16
#define BLOCK 256
#define KERNEL(name) __kernel void name(__global const float* a, __global const float* b, \
    __global const int* keys, __global const int* starts, __global float* out, int n)

KERNEL(tiled) {
  __local float a_tile[TILE][TILE];
  __local float b_tile[TILE][TILE];
  const int x = get_local_id(0);
  const int y = get_local_id(1);
  const int column = get_global_id(0);
  const int row = get_global_id(1);
  float sum = 0;
  for (int start = 0; start < n; start += TILE) {
    a_tile[y][x] = a[row * n + start + x];
    b_tile[y][x] = b[(start + y) * n + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE; ++k) sum += a_tile[y][k] * b_tile[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[row * n + column] = sum;
}

KERNEL(naive) {
  const int column = get_global_id(0);
  const int row = get_global_id(1);
  if (row >= n || column >= n) return;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
  out[row * n + column] = sum;
}

KERNEL(histogram) {
  __local unsigned bins[BLOCK];
  const int own = get_local_id(0);
  bins[own] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) atomic_inc(&bins[keys[i]]);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add((__global unsigned*)out + own, bins[own]);
}

KERNEL(stencil) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (x == 0 || y == 0 || x >= n - 1 || y >= n - 1) return;
  const int i = y * n + x;
  out[i] = a[i - n] + a[i - 1] + a[i + 1] + a[i + n] - 4 * a[i];
}

// OpenCL 1.2 has no shuffles.
KERNEL(reduction) {
  __local float sums[BLOCK];
  const int own = get_local_id(0);
  sums[own] = get_global_id(0) < n ? a[get_global_id(0)] : 0;
  for (int step = BLOCK / 2; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (own < step) sums[own] += sums[own + step];
  }
  if (own == 0) out[get_group_id(0)] = sums[0];
}

KERNEL(spmv) {
  const int row = get_global_id(0);
  if (row >= n) return;
  const int end = starts[row + 1];
  float sum = 0;
  for (int i = starts[row]; i < end; ++i) sum += a[i] * b[keys[i]];
  out[row] = sum;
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

template <class T>
cl_mem on_device(cl_context context, std::vector<T>& values) {
  return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, values.size() * sizeof(T), values.data(),
                        nullptr);
}

int main(int argc, char** argv) {
  Workload work(argv);
  cl_device_id device = device_of(argv[3]);
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);
  cl_program program = clCreateProgramWithSource(context, 1, &kSource, nullptr, nullptr);
  clBuildProgram(program, 1, &device, "", nullptr, nullptr);
  cl_kernel kernel = clCreateKernel(program, argv[1], nullptr);
  const cl_mem buffers[] = {on_device(context, work.a), on_device(context, work.b),
                            on_device(context, work.keys), on_device(context, work.starts),
                            on_device(context, work.out)};
  for (int i = 0; i < 5; ++i)
    clSetKernelArg(kernel, i, sizeof(cl_mem), static_cast<const void*>(&buffers[i]));
  clSetKernelArg(kernel, 5, sizeof work.n, &work.n);

  const size_t group[] = {static_cast<size_t>(work.threads[0]),
                          static_cast<size_t>(work.threads[1])};
  const auto launch = [&](size_t rows) {
    const size_t items[] = {work.blocks[0] * group[0], rows * group[1]};
    clEnqueueNDRangeKernel(queue, kernel, 2, nullptr, items, group, 0, nullptr, nullptr);
    clFinish(queue);
  };
  const size_t bytes = work.out.size() * sizeof(float);
  if (argc == 4) {
    launch(work.blocks[1]);  // PoCL compiles for a launch's shape when it first meets it
    clEnqueueWriteBuffer(queue, buffers[4], CL_TRUE, 0, bytes, work.out.data(), 0, nullptr,
                         nullptr);
  }
  const std::clock_t start = std::clock();
  launch(argc == 4 ? work.blocks[1] : std::atoi(argv[4]));
  print_seconds_since(start);
  clEnqueueReadBuffer(queue, buffers[4], CL_TRUE, 0, bytes, work.out.data(), 0, nullptr, nullptr);
  work.print_digest();
}
