#include "backend/backend.h"
#include "backend/real_device.h"
#include "backend/recipes.h"
#include "compile/toolchain.h"

namespace warpgrade::backend {
namespace {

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

class OpenClDriver : public Backend {
 public:
  explicit OpenClDriver(bool on_gpu) : on_gpu_(on_gpu) {}

  lab::Backend word() const override { return on_gpu_ ? lab::Backend::gpu : lab::Backend::cpu; }
  const compile::Recipe& recipe() const override { return kOpenClRecipe; }
  std::string device() const override { return "OpenCL driver"; }
  source::SourceFile control_program() const override { return {"control.cpp", kOpenClControl}; }
  const Backend* inspector() const override { return nullptr; }
  int ways_to_spoil(const compile::Program& /*program*/) const override { return 1; }
  Execution execute(Job job) const override { return execute_on_driver(std::move(job), on_gpu_); }

  std::optional<std::string> missing() const override {
    return on_gpu_ && compile::find_gpus().empty() ? nvidia_gpu().missing() : Backend::missing();
  }

  void add_identity(Hasher& hasher) const override {
    hasher.add(compile::toolchain_identity(recipe().target));
    if (on_gpu_) hasher.add(compile::find_gpus().front().name);
    if (const auto& tool = compile::find_oclgrind()) hasher.add(tool->identity);
  }

  std::string outside_tool() const override { return compile::find_oclgrind() ? "oclgrind" : ""; }

  /// Oclgrind takes seconds over a million operations. Going by size, and not by time, checks the
  /// same cases on every machine.
  bool outside_tool_takes(uintmax_t input_bytes) const override { return input_bytes <= 8192; }

  Report check_with_outside_tool(const Job& job, SourceFiles sources) const override {
    return check_with_oclgrind(job.command, sources, runner_on(*this));
  }

 private:
  bool on_gpu_;
};

}  // namespace

const Backend& opencl_driver(bool on_gpu) {
  static const OpenClDriver processor(false);
  static const OpenClDriver gpu(true);
  return on_gpu ? gpu : processor;
}

}  // namespace warpgrade::backend
