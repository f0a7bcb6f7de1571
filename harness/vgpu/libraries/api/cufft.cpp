// cuFFT's plans. None needs a work area here.

#include <cufftXt.h>

#include <algorithm>

#include "base/error.h"
#include "vgpu/libraries/api/library_call.h"

namespace warpgrade::vgpu::host {
namespace {

using Sizes = std::array<int64_t, 3>;

/// How one side's signals lie in memory, in its own elements.
struct SignalLayout {
  Sizes embedding{};
  int64_t stride = 1;
  int64_t distance = 0;
};

struct FourierPlan {
  int type = 0;  ///< none until the plan is made
  Sizes size{1, 1, 1};
  int64_t batch = 1;
  std::optional<std::array<SignalLayout, 2>> layouts;  ///< of the input and the output
  cudaStream_t stream = nullptr;
};

struct PlanArguments {
  int rank;
  const int* n;
  int type;
  int batch = 1;
  std::array<const int*, 2> embeddings{};
  std::array<int, 2> strides{};
  std::array<int, 2> distances{};
};

[[noreturn]] void reject_fft(int status, const char* name, const char* reason) {
  throw Rejection{status, name, reason, "Check the arguments against cuFFT's documentation."};
}

cufftResult with_plan(const char* name, cufftHandle handle,
                      const std::function<void(Call&, FourierPlan&)>& body) {
  return static_cast<cufftResult>(library_call(name, CUFFT_EXEC_FAILED, [&](Call& call) {
    body(call, the<Handles<FourierPlan>>().get(handle, WARPGRADE_STATUS(CUFFT_INVALID_PLAN)));
  }));
}

Sizes padded_sizes(const int* sizes, int rank) {
  Sizes padded{1, 1, 1};
  std::copy_n(sizes, rank, padded.end() - rank);
  return padded;
}

FourierPlan plan_for(const PlanArguments& given) {
  constexpr std::array kTypes{CUFFT_C2C, CUFFT_R2C, CUFFT_C2R, CUFFT_Z2Z, CUFFT_D2Z, CUFFT_Z2D};
  if (std::ranges::find(kTypes, given.type) == kTypes.end())
    reject_fft(WARPGRADE_STATUS(CUFFT_INVALID_TYPE), "there is no such type of transform");
  if (given.rank < 1 || given.rank > 3 || given.n == nullptr)
    reject_fft(WARPGRADE_STATUS(CUFFT_INVALID_VALUE), "a transform has one to three dimensions");
  FourierPlan plan{given.type, padded_sizes(given.n, given.rank), given.batch};
  if (std::ranges::min(plan.size) <= 0 || plan.batch <= 0)
    reject_fft(WARPGRADE_STATUS(CUFFT_INVALID_SIZE), "its sizes and its batch must be positive");
  if (given.embeddings[0] == nullptr || given.embeddings[1] == nullptr) return plan;
  const auto layout = [&](int side) {
    return SignalLayout{padded_sizes(given.embeddings[side], given.rank), given.strides[side],
                        given.distances[side]};
  };
  plan.layouts = {layout(0), layout(1)};
  return plan;
}

cufftResult create_plan(const char* name, cufftHandle* handle, const PlanArguments* arguments) {
  return static_cast<cufftResult>(library_call(name, CUFFT_SETUP_FAILED, [&](Call&) {
    if (handle == nullptr)
      reject_fft(WARPGRADE_STATUS(CUFFT_INVALID_VALUE), "it has a null pointer for its result");
    the<Handles<FourierPlan>>().add(handle,
                                    arguments != nullptr ? plan_for(*arguments) : FourierPlan());
  }));
}

cufftResult create_plan(const char* name, cufftHandle* handle, const PlanArguments& arguments) {
  return create_plan(name, handle, &arguments);
}

void remake(FourierPlan& plan, const PlanArguments& arguments, size_t* work) {
  cudaStream_t stream = plan.stream;
  plan = plan_for(arguments);
  plan.stream = stream;
  if (work != nullptr) *work = 0;
}

cufftResult make_plan(const char* name, cufftHandle handle, const PlanArguments& arguments,
                      size_t* work) {
  return with_plan(name, handle, [&](Call&, FourierPlan& plan) { remake(plan, arguments, work); });
}

cufftType type_between(cudaDataType input, cudaDataType output) {
  constexpr auto kTypes = std::to_array<std::tuple<cudaDataType, cudaDataType, cufftType>>({
      {CUDA_C_32F, CUDA_C_32F, CUFFT_C2C},
      {CUDA_R_32F, CUDA_C_32F, CUFFT_R2C},
      {CUDA_C_32F, CUDA_R_32F, CUFFT_C2R},
      {CUDA_C_64F, CUDA_C_64F, CUFFT_Z2Z},
      {CUDA_R_64F, CUDA_C_64F, CUFFT_D2Z},
      {CUDA_C_64F, CUDA_R_64F, CUFFT_Z2D},
  });
  for (const auto& [from, to, type] : kTypes) {
    if (from == input && to == output) return type;
  }
  throw Unsupported("the virtual GPU lacks transforms between these cudaDataTypes");
}

int narrowed(long long size) {
  if (size > INT_MAX) throw Unsupported("the virtual GPU lacks transforms this large");
  return static_cast<int>(std::max<long long>(size, INT_MIN));
}

/// Empty, and so with null for its data, if `sizes` is null.
std::vector<int> narrowed(const long long* sizes, int rank) {
  std::vector<int> narrow;
  for (int i = 0; sizes != nullptr && i < std::min(rank, 3); ++i)
    narrow.push_back(narrowed(sizes[i]));
  return narrow;
}

struct Execution {
  cufftType type;
  std::array<const void*, 2> data;
  int direction;
};

/// `side` is 0 for the input. Sets the steps along the two slower axes.
libraries::View first_line(const FourierPlan& plan, const Execution& run, int side,
                           std::array<int64_t, 2>& steps) {
  const bool is_double = run.type >= CUFFT_Z2Z;
  const bool is_symmetric = run.type != CUFFT_C2C && run.type != CUFFT_Z2Z;
  const bool is_real = is_symmetric && (side == 0) == (run.direction == CUFFT_FORWARD);
  const int64_t half = plan.size[2] / 2 + 1;
  const int64_t length = is_symmetric && !is_real ? half : plan.size[2];
  // In place, a real line is padded to the length of its spectrum.
  const int64_t pitch = is_real && run.data[0] == run.data[1] ? 2 * half : length;
  const SignalLayout layout = plan.layouts ? (*plan.layouts)[side]
                                           : SignalLayout{{plan.size[0], plan.size[1], pitch},
                                                          1,
                                                          plan.size[0] * plan.size[1] * pitch};
  steps = {layout.embedding[1] * layout.embedding[2] * layout.stride,
           layout.embedding[2] * layout.stride};
  using enum libraries::Element;
  const auto type = is_real ? (is_double ? f64 : f32) : (is_double ? c64 : c32);
  return Operand{side == 0 ? "its input" : "its output",
                 type,
                 run.data[side],
                 false,
                 layout.stride,
                 layout.distance}
      .vector(length);
}

cufftResult execute(const char* name, cufftHandle handle, const Execution& run) {
  return with_plan(name, handle, [&](Call& call, const FourierPlan& plan) {
    if (plan.type == 0)
      reject_fft(WARPGRADE_STATUS(CUFFT_INVALID_PLAN), "the plan has not been made");
    // cuFFT itself lets this pass, and computes nonsense.
    if (plan.type != run.type)
      reject_fft(WARPGRADE_STATUS(CUFFT_INVALID_VALUE),
                 "the plan is for another type of transform");
    if (run.direction != CUFFT_FORWARD && run.direction != CUFFT_INVERSE)
      reject_fft(WARPGRADE_STATUS(CUFFT_INVALID_VALUE),
                 "the direction must be CUFFT_FORWARD or CUFFT_INVERSE");
    libraries::Request request{.operation = libraries::Operation::transform, .batch = plan.batch};
    request.transform = {.size = plan.size,
                         .is_inverse = static_cast<uint8_t>(run.direction == CUFFT_INVERSE)};
    request.a = first_line(plan, run, 0, request.transform.input_steps);
    request.d = first_line(plan, run, 1, request.transform.output_steps);
    send(call, plan.stream, request);
  });
}

}  // namespace

extern "C" {

cufftResult cufftCreate(cufftHandle* plan) { return create_plan(__func__, plan, nullptr); }

cufftResult cufftPlan1d(cufftHandle* plan, int nx, cufftType type, int batch) {
  return create_plan(__func__, plan, {1, &nx, type, batch});
}

cufftResult cufftPlan2d(cufftHandle* plan, int nx, int ny, cufftType type) {
  return create_plan(__func__, plan, {2, std::array{nx, ny}.data(), type});
}

cufftResult cufftPlan3d(cufftHandle* plan, int nx, int ny, int nz, cufftType type) {
  return create_plan(__func__, plan, {3, std::array{nx, ny, nz}.data(), type});
}

cufftResult cufftPlanMany(cufftHandle* plan, __WG_FFT_LAYOUT) {
  return create_plan(
      __func__, plan,
      {rank, n, type, batch, {inembed, onembed}, {istride, ostride}, {idist, odist}});
}

cufftResult cufftMakePlan1d(cufftHandle plan, int nx, cufftType type, int batch, size_t* work) {
  return make_plan(__func__, plan, {1, &nx, type, batch}, work);
}

cufftResult cufftMakePlan2d(cufftHandle plan, int nx, int ny, cufftType type, size_t* work) {
  return make_plan(__func__, plan, {2, std::array{nx, ny}.data(), type}, work);
}

cufftResult cufftMakePlan3d(cufftHandle plan, int nx, int ny, int nz, cufftType type,
                            size_t* work) {
  return make_plan(__func__, plan, {3, std::array{nx, ny, nz}.data(), type}, work);
}

cufftResult cufftMakePlanMany(cufftHandle plan, __WG_FFT_LAYOUT, size_t* work) {
  return make_plan(__func__, plan,
                   {rank, n, type, batch, {inembed, onembed}, {istride, ostride}, {idist, odist}},
                   work);
}

cufftResult cufftXtMakePlanMany(cufftHandle plan, int rank, long long* n, long long* inembed,
                                long long istride, long long idist, cudaDataType input_type,
                                long long* onembed, long long ostride, long long odist,
                                cudaDataType output_type, long long batch, size_t* work,
                                cudaDataType) {
  return with_plan(__func__, plan, [&](Call&, FourierPlan& made) {
    remake(made,
           {rank,
            narrowed(n, rank).data(),
            type_between(input_type, output_type),
            narrowed(batch),
            {narrowed(inembed, rank).data(), narrowed(onembed, rank).data()},
            {narrowed(istride), narrowed(ostride)},
            {narrowed(idist), narrowed(odist)}},
           work);
  });
}

cufftResult cufftXtExec(cufftHandle plan, void* in, void* out, int direction) {
  cufftType type = CUFFT_C2C;
  const cufftResult status = with_plan(__func__, plan, [&](Call&, const FourierPlan& made) {
    type = static_cast<cufftType>(made.type);
  });
  if (type == CUFFT_R2C || type == CUFFT_D2Z) direction = CUFFT_FORWARD;
  if (type == CUFFT_C2R || type == CUFFT_Z2D) direction = CUFFT_INVERSE;
  return status != CUFFT_SUCCESS ? status : execute(__func__, plan, {type, {in, out}, direction});
}

cufftResult cufftDestroy(cufftHandle plan) {
  return with_plan(__func__, plan, [&](Call& call, FourierPlan&) {
    the<Handles<FourierPlan>>().erase(plan);
    wait_as_freeing_does(call);
  });
}

cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream) {
  return with_plan(__func__, plan, [&](Call&, FourierPlan& own) { own.stream = stream; });
}

cufftResult cufftGetSize(cufftHandle plan, size_t* work) {
  return with_plan(__func__, plan, [&](Call&, FourierPlan&) { result_at(work) = 0; });
}

cufftResult cufftSetAutoAllocation(cufftHandle plan, int) {
  return with_plan(__func__, plan, [](Call&, FourierPlan&) {});
}

cufftResult cufftSetWorkArea(cufftHandle plan, void*) {
  return with_plan(__func__, plan, [](Call&, FourierPlan&) {});
}

cufftResult cufftGetVersion(int* version) {
  if (version == nullptr) return CUFFT_INVALID_VALUE;
  *version = CUFFT_VERSION;
  return CUFFT_SUCCESS;
}

cufftResult cufftExecC2C(cufftHandle plan, cufftComplex* in, cufftComplex* out, int direction) {
  return execute(__func__, plan, {CUFFT_C2C, {in, out}, direction});
}

cufftResult cufftExecR2C(cufftHandle plan, cufftReal* in, cufftComplex* out) {
  return execute(__func__, plan, {CUFFT_R2C, {in, out}, CUFFT_FORWARD});
}

cufftResult cufftExecC2R(cufftHandle plan, cufftComplex* in, cufftReal* out) {
  return execute(__func__, plan, {CUFFT_C2R, {in, out}, CUFFT_INVERSE});
}

cufftResult cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex* in, cufftDoubleComplex* out,
                         int direction) {
  return execute(__func__, plan, {CUFFT_Z2Z, {in, out}, direction});
}

cufftResult cufftExecD2Z(cufftHandle plan, cufftDoubleReal* in, cufftDoubleComplex* out) {
  return execute(__func__, plan, {CUFFT_D2Z, {in, out}, CUFFT_FORWARD});
}

cufftResult cufftExecZ2D(cufftHandle plan, cufftDoubleComplex* in, cufftDoubleReal* out) {
  return execute(__func__, plan, {CUFFT_Z2D, {in, out}, CUFFT_INVERSE});
}

}  // extern "C"
}  // namespace warpgrade::vgpu::host
