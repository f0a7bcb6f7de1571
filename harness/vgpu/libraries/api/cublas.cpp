// cuBLAS's entry points: handles, copies, and each routine of blas_list.h.

#include <type_traits>

#include "vgpu/client/transfer.h"
#include "vgpu/libraries/api/blas.h"

namespace warpgrade::vgpu::host {
namespace {

using libraries::Element;
using libraries::Measure;
using libraries::Operation;
using libraries::Rest;

template <class T>
constexpr Element kElementOf = std::is_same_v<T, float>             ? Element::f32
                               : std::is_same_v<T, double>          ? Element::f64
                               : std::is_same_v<T, cuComplex>       ? Element::c32
                               : std::is_same_v<T, cuDoubleComplex> ? Element::c64
                               : std::is_same_v<T, __half>          ? Element::f16
                                                                    : Element::s32;

/// `T` is the type of an element, or of a pointer to one in a batch's list.
template <class T>
Operand operand_as(Element type, const char* role, T* pointer, int64_t step,
                   int64_t batch_step = 0) {
  return {role, type, static_cast<const void*>(pointer), std::is_pointer_v<T>, step, batch_step};
}

template <class T>
constexpr Element element_behind(T*) {
  return kElementOf<std::remove_cv_t<std::remove_pointer_t<T>>>;
}

cublasStatus_t with_context(const char* name, cublasHandle_t handle,
                            const std::function<void(Call&, BlasContext&)>& body) {
  return static_cast<cublasStatus_t>(
      library_call(name, CUBLAS_STATUS_EXECUTION_FAILED, [&](Call& call) {
        body(call, the<Handles<BlasContext>>().get(
                       handle, WARPGRADE_STATUS(CUBLAS_STATUS_NOT_INITIALIZED)));
      }));
}

template <class T>
T& blas_result(T* pointer) {
  if (pointer == nullptr) reject_blas_value("it has a null pointer for its result");
  return *pointer;
}

struct ColumnCopy {
  int rows;
  int columns;
  int size;
  const void* from;
  int from_step;
  void* to;
  int to_step;
};

cublasStatus_t copy_columns(const char* name, cudaMemcpyKind direction, const ColumnCopy& copy,
                            std::optional<cudaStream_t> stream = {}) {
  return static_cast<cublasStatus_t>(
      library_call(name, CUBLAS_STATUS_MAPPING_ERROR, [&](Call& call) {
        if (std::min(copy.rows, copy.columns) < 0 ||
            std::min({copy.size, copy.from_step, copy.to_step}) <= 0)
          reject_blas_value("its sizes and increments must be positive");
        const auto bytes = [&](int count) { return static_cast<uint64_t>(count) * copy.size; };
        if (copy.columns > 1 && std::min(copy.from_step, copy.to_step) < copy.rows)
          refuse(cudaErrorInvalidPitchValue, "a leading dimension is less than the number of rows",
                 "cuBLAS stores matrices column by column.");
        const bool is_packed = copy.from_step == copy.rows && copy.to_step == copy.rows;
        const auto columns = static_cast<uint64_t>(copy.columns);
        copy_memory(call, {{address_of(copy.to), bytes(copy.to_step)},
                           {address_of(copy.from), bytes(copy.from_step)},
                           {bytes(copy.rows) * (is_packed ? columns : 1), is_packed ? 1 : columns},
                           direction,
                           stream ? std::optional(call.stream(*stream)) : std::nullopt});
      }));
}

struct StatusWords {
  cublasStatus_t status;
  const char* name;
  const char* text;
};

const StatusWords& words_for(cublasStatus_t status) {
  static constexpr auto kWords = std::to_array<StatusWords>({
      {WARPGRADE_STATUS(CUBLAS_STATUS_SUCCESS), "success"},
      {WARPGRADE_STATUS(CUBLAS_STATUS_NOT_INITIALIZED), "the library was not initialized"},
      {WARPGRADE_STATUS(CUBLAS_STATUS_INVALID_VALUE),
       "an unsupported value or parameter was passed to the function"},
      {WARPGRADE_STATUS(CUBLAS_STATUS_MAPPING_ERROR), "an access to GPU memory space failed"},
      {WARPGRADE_STATUS(CUBLAS_STATUS_EXECUTION_FAILED),
       "the function failed to launch on the GPU"},
      {WARPGRADE_STATUS(CUBLAS_STATUS_NOT_SUPPORTED),
       "the requested functionality is not supported"},
      {WARPGRADE_STATUS(CUBLAS_STATUS_INTERNAL_ERROR), "an internal operation failed"},
  });
  return *std::ranges::find(kWords.begin(), kWords.end() - 1, status, &StatusWords::status);
}

}  // namespace

extern "C" {

cublasStatus_t cublasCreate(cublasHandle_t* handle) {
  return static_cast<cublasStatus_t>(
      library_call(__func__, CUBLAS_STATUS_NOT_INITIALIZED,
                   [&](Call&) { the<Handles<BlasContext>>().add(&blas_result(handle), {}); }));
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  return with_context(__func__, handle, [&](Call& call, BlasContext&) {
    the<Handles<BlasContext>>().erase(handle);
    wait_as_freeing_does(call);
  });
}

cublasStatus_t cublasGetVersion(cublasHandle_t, int* version) {
  if (version == nullptr) return CUBLAS_STATUS_INVALID_VALUE;
  *version = CUBLAS_VERSION;
  return CUBLAS_STATUS_SUCCESS;
}

const char* cublasGetStatusName(cublasStatus_t status) { return words_for(status).name; }
const char* cublasGetStatusString(cublasStatus_t status) { return words_for(status).text; }

#define WARPGRADE_SETTING(Name, T, member)                                                       \
  cublasStatus_t cublasSet##Name(cublasHandle_t handle, T value) {                               \
    return with_context(__func__, handle, [&](Call&, BlasContext& own) { own.member = value; }); \
  }                                                                                              \
  cublasStatus_t cublasGet##Name(cublasHandle_t handle, std::add_pointer_t<T> value) {           \
    return with_context(__func__, handle,                                                        \
                        [&](Call&, BlasContext& own) { blas_result(value) = own.member; });      \
  }
WARPGRADE_SETTING(Stream, cudaStream_t, stream)
WARPGRADE_SETTING(PointerMode, cublasPointerMode_t, pointer_mode)
WARPGRADE_SETTING(MathMode, cublasMath_t, math_mode)

cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t) {
  return with_context(__func__, handle, [](Call&, BlasContext&) {});
}

cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void*, size_t) {
  return with_context(__func__, handle, [](Call&, BlasContext&) {});
}

// A vector is a matrix of one row.
#define WARPGRADE_COPIES(Name, direction)                                                       \
  cublasStatus_t cublas##Name##Vector(__WG_VECTOR_COPY) {                                       \
    return copy_columns(__func__, direction, {1, n, size, from, from_inc, to, to_inc});         \
  }                                                                                             \
  cublasStatus_t cublas##Name##VectorAsync(__WG_VECTOR_COPY, cudaStream_t stream) {             \
    return copy_columns(__func__, direction, {1, n, size, from, from_inc, to, to_inc}, stream); \
  }                                                                                             \
  cublasStatus_t cublas##Name##Matrix(__WG_MATRIX_COPY) {                                       \
    return copy_columns(__func__, direction, {rows, columns, size, from, from_ld, to, to_ld});  \
  }                                                                                             \
  cublasStatus_t cublas##Name##MatrixAsync(__WG_MATRIX_COPY, cudaStream_t stream) {             \
    return copy_columns(__func__, direction, {rows, columns, size, from, from_ld, to, to_ld},   \
                        stream);                                                                \
  }
WARPGRADE_COPIES(Set, cudaMemcpyHostToDevice)
WARPGRADE_COPIES(Get, cudaMemcpyDeviceToHost)

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"  // such as the choice of an algorithm
#define IN(x, ...) operand_as(element_behind(x), #x, x, __VA_ARGS__)
#define AS(type, x, ...) operand_as(element_of(type), #x, x, __VA_ARGS__)
// NOLINTBEGIN(bugprone-macro-parentheses)
#define __WG_BLAS(name, parameters, work)                                             \
  cublasStatus_t cublas##name(cublasHandle_t handle, __WG_SPREAD parameters) {        \
    return with_context(__func__, handle,                                             \
                        [&](Call& call, BlasContext& own) { Blas(call, own).work; }); \
  }
// NOLINTEND(bugprone-macro-parentheses)
#include <warpgrade/blas_list.h>
#undef AS
#undef IN
#pragma GCC diagnostic pop

}  // extern "C"
}  // namespace warpgrade::vgpu::host
