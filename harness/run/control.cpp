#include "run/control.h"

#include "backend/execution.h"
#include "backend/recipes.h"
#include "base/error.h"

namespace warpgrade::run {
namespace {

constexpr const char* kCudaControl = R"(#include <cstdio>
__device__ int cell;
__global__ void set() { cell = 1; }
int main() {
  set<<<1, 1>>>();
  cudaError_t error = cudaGetLastError();
  if (error == cudaSuccess) error = cudaDeviceSynchronize();
  if (error != cudaSuccess) std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
  return error != cudaSuccess;
}
)";

constexpr const char* kOpenClControl = R"(#include <CL/cl.h>
#include <cstdio>
#include <cstdlib>
void check(cl_int error, const char* call) {
  if (error == CL_SUCCESS) return;
  std::fprintf(stderr, "%s failed with error %d\n", call, error);
  std::exit(1);
}
int main() {
  cl_platform_id platform;
  cl_device_id device;
  cl_int error;
  check(clGetPlatformIDs(1, &platform, nullptr), "clGetPlatformIDs");
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr), "clGetDeviceIDs");
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &error);
  check(error, "clCreateContext");
  const char* source = "__kernel void idle() {}";
  cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, &error);
  check(clBuildProgram(program, 1, &device, "", nullptr, nullptr), "clBuildProgram");
  cl_kernel kernel = clCreateKernel(program, "idle", &error);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, &error);
  const size_t one = 1;
  check(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &one, &one, 0, nullptr, nullptr),
        "clEnqueueNDRangeKernel");
  check(clFinish(queue), "clFinish");
}
)";

/// Why the control fails, or nothing if it passes.
std::optional<std::string> failure_of_control(compile::Target target, const Options& options) {
  const source::SourceFile source = target == compile::Target::opencl
                                        ? source::SourceFile{"control.cpp", kOpenClControl}
                                        : source::SourceFile{"control.cu", kCudaControl};
  const compile::Build build =
      backend::build({.target = target, .files = {source}, .sandbox = options.sandbox});
  if (!build.program) return build.findings.front().message;
  const backend::Launch launch{.program = *build.program,
                               .target = target,
                               .gpu = options.backend == Backend::gpu,
                               .sandbox = options.sandbox};
  const TempDir folder;
  const backend::Execution execution =
      backend::execute(backend::command_for(launch, {.seconds = 60}, folder.path()));
  if (execution.outcome.succeeded()) return std::nullopt;
  return backend::findings_of(execution, false).back().message;
}

}  // namespace

void require_control_to_pass(compile::Target target, const Options& options) {
  if (const std::optional<std::string> failure = failure_of_control(target, options)) {
    throw GraderFailure("even a correct program fails on this machine: " + *failure);
  }
}

}  // namespace warpgrade::run
