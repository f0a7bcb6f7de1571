// cuBLASLt's matrix product. There is one algorithm, and it needs no workspace.

#include <cublasLt.h>

#include <cstring>

#include "base/error.h"
#include "vgpu/libraries/api/blas.h"

namespace warpgrade::vgpu::host {
namespace {

/// The members have the types that SetAttribute takes.
struct LightLayout {
  int32_t type;
  uint64_t rows;
  uint64_t columns;
  int64_t ld;
  int32_t order = CUBLASLT_ORDER_COL;
  int32_t batch = 1;
  int64_t batch_step = 0;

  libraries::View view(const char* role, const void* pointer) const {
    const bool by_rows = order == CUBLASLT_ORDER_ROW;
    const auto fast = static_cast<int64_t>(by_rows ? columns : rows);
    const auto slow = static_cast<int64_t>(by_rows ? rows : columns);
    if (ld < fast)
      reject_blas_value(std::string("the leading dimension of ") + role + " is too small");
    const Operand operand{role, element_of(type), pointer, false, ld, batch > 1 ? batch_step : 0};
    return by_rows ? operand.matrix(fast, slow).transposed() : operand.matrix(fast, slow);
  }
};

struct LightProduct {
  int32_t compute;
  int32_t scale;
  int32_t pointer_mode = CUBLASLT_POINTER_MODE_HOST;
  int32_t transa = CUBLAS_OP_N;
  int32_t transb = CUBLAS_OP_N;
  uint32_t epilogue = CUBLASLT_EPILOGUE_DEFAULT;
  uint64_t bias = 0;
};

/// A handle or a preference.
struct LightToken {};

cublasStatus_t light_call(const char* name, const std::function<void(Call&)>& body) {
  return static_cast<cublasStatus_t>(library_call(name, CUBLAS_STATUS_EXECUTION_FAILED, body));
}

template <class Object>
Object& light(const void* handle) {
  return the<Handles<Object>>().get(handle, WARPGRADE_STATUS(CUBLAS_STATUS_INVALID_VALUE));
}

template <class Object, class Handle>
cublasStatus_t create_light(const char* name, Handle* handle, Object object) {
  return light_call(name, [&](Call&) {
    if (handle == nullptr) reject_blas_value("it has a null pointer for its result");
    the<Handles<Object>>().add(handle, object);
  });
}

template <class Object>
cublasStatus_t destroy_light(const char* name, const void* handle) {
  return light_call(name, [&](Call&) { the<Handles<Object>>().erase(handle); });
}

struct Attribute {
  int id;
  const void* value;
  size_t bytes;

  template <class T>
  bool sets(int which, T& member) const {
    if (id != which) return false;
    if (value == nullptr || bytes != sizeof member)
      reject_blas_value("the attribute takes " + bytes_text(sizeof member));
    std::memcpy(&member, value, sizeof member);
    return true;
  }
};

libraries::Request light_request(const LightProduct& product, const libraries::View& a,
                                 const libraries::View& b, const libraries::View& c,
                                 const libraries::View& d) {
  libraries::Request request{.a = with_operation(a, static_cast<cublasOperation_t>(product.transa)),
                             .b = with_operation(b, static_cast<cublasOperation_t>(product.transb)),
                             .c = c,
                             .d = d};
  if (request.a.columns != request.b.rows || request.a.rows != d.rows ||
      request.b.columns != d.columns || c.rows != d.rows || c.columns != d.columns) {
    reject_blas_value("the shapes of the matrices do not fit together",
                      "A layout describes a matrix as it is stored, before any transpose.");
  }
  if (product.epilogue > CUBLASLT_EPILOGUE_RELU_BIAS)
    throw Unsupported("the virtual GPU lacks cuBLASLt's epilogues other than bias and ReLU");
  request.variant = (product.epilogue & CUBLASLT_EPILOGUE_RELU) != 0 ? 1 : 0;
  if ((product.epilogue & CUBLASLT_EPILOGUE_BIAS) != 0) {
    const Operand bias{"the bias", d.type, reinterpret_cast<const void*>(product.bias), false, 0};
    request.bias = bias.matrix(d.rows, d.columns);
  }
  return request;
}

}  // namespace

extern "C" {

cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle) {
  return create_light(__func__, handle, LightToken{});
}

cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) {
  return destroy_light<LightToken>(__func__, handle);
}

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t* layout, cudaDataType type,
                                          uint64_t rows, uint64_t columns, int64_t ld) {
  return create_light(__func__, layout, LightLayout{type, rows, columns, ld});
}

cublasStatus_t cublasLtMatrixLayoutDestroy(cublasLtMatrixLayout_t layout) {
  return destroy_light<LightLayout>(__func__, layout);
}

cublasStatus_t cublasLtMatrixLayoutSetAttribute(cublasLtMatrixLayout_t layout,
                                                cublasLtMatrixLayoutAttribute_t attribute,
                                                const void* value, size_t bytes) {
  return light_call(__func__, [&](Call&) {
    auto& own = light<LightLayout>(layout);
    const Attribute given{attribute, value, bytes};
    if (!(given.sets(CUBLASLT_MATRIX_LAYOUT_TYPE, own.type) ||
          given.sets(CUBLASLT_MATRIX_LAYOUT_ORDER, own.order) ||
          given.sets(CUBLASLT_MATRIX_LAYOUT_ROWS, own.rows) ||
          given.sets(CUBLASLT_MATRIX_LAYOUT_COLS, own.columns) ||
          given.sets(CUBLASLT_MATRIX_LAYOUT_LD, own.ld) ||
          given.sets(CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, own.batch) ||
          given.sets(CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, own.batch_step))) {
      throw Unsupported("the virtual GPU lacks this attribute of a cuBLASLt layout");
    }
  });
}

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t* product, cublasComputeType_t compute,
                                        cudaDataType scale) {
  return create_light(__func__, product, LightProduct{compute, scale});
}

cublasStatus_t cublasLtMatmulDescDestroy(cublasLtMatmulDesc_t product) {
  return destroy_light<LightProduct>(__func__, product);
}

cublasStatus_t cublasLtMatmulDescSetAttribute(cublasLtMatmulDesc_t product,
                                              cublasLtMatmulDescAttributes_t attribute,
                                              const void* value, size_t bytes) {
  return light_call(__func__, [&](Call&) {
    auto& own = light<LightProduct>(product);
    const Attribute given{attribute, value, bytes};
    if (!(given.sets(CUBLASLT_MATMUL_DESC_COMPUTE_TYPE, own.compute) ||
          given.sets(CUBLASLT_MATMUL_DESC_SCALE_TYPE, own.scale) ||
          given.sets(CUBLASLT_MATMUL_DESC_POINTER_MODE, own.pointer_mode) ||
          given.sets(CUBLASLT_MATMUL_DESC_TRANSA, own.transa) ||
          given.sets(CUBLASLT_MATMUL_DESC_TRANSB, own.transb) ||
          given.sets(CUBLASLT_MATMUL_DESC_EPILOGUE, own.epilogue) ||
          given.sets(CUBLASLT_MATMUL_DESC_BIAS_POINTER, own.bias))) {
      throw Unsupported("the virtual GPU lacks this attribute of a cuBLASLt product");
    }
  });
}

cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t* preference) {
  return create_light(__func__, preference, LightToken{});
}

cublasStatus_t cublasLtMatmulPreferenceDestroy(cublasLtMatmulPreference_t preference) {
  return destroy_light<LightToken>(__func__, preference);
}

cublasStatus_t cublasLtMatmulPreferenceSetAttribute(cublasLtMatmulPreference_t preference,
                                                    cublasLtMatmulPreferenceAttributes_t,
                                                    const void*, size_t) {
  return light_call(__func__, [&](Call&) { light<LightToken>(preference); });
}

cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t, cublasLtMatmulDesc_t product,
                                              cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b,
                                              cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
                                              cublasLtMatmulPreference_t, int wanted,
                                              cublasLtMatmulHeuristicResult_t* results,
                                              int* found) {
  return light_call(__func__, [&](Call&) {
    const auto view = [](const void* layout) {
      return light<LightLayout>(layout).view("a matrix", nullptr);
    };
    light_request(light<LightProduct>(product), view(a), view(b), view(c), view(d));
    if (wanted <= 0 || results == nullptr || found == nullptr)
      reject_blas_value("it must be asked for at least one algorithm");
    results[0] = {.state = CUBLAS_STATUS_SUCCESS, .wavesCount = 1};
    *found = 1;
  });
}

// Any cuBLAS handle serves as one of cuBLASLt's, so the handle is not looked up.
cublasStatus_t cublasLtMatmul(cublasLtHandle_t, cublasLtMatmulDesc_t product, const void* alpha,
                              const void* A, cublasLtMatrixLayout_t a, const void* B,
                              cublasLtMatrixLayout_t b, const void* beta, const void* C,
                              cublasLtMatrixLayout_t c, void* D, cublasLtMatrixLayout_t d,
                              const cublasLtMatmulAlgo_t*, void*, size_t, cudaStream_t stream) {
  return light_call(__func__, [&](Call& call) {
    const auto& own = light<LightProduct>(product);
    libraries::Request request =
        light_request(own, light<LightLayout>(a).view("A", A), light<LightLayout>(b).view("B", B),
                      light<LightLayout>(c).view("C", C), light<LightLayout>(d).view("D", D));
    const bool on_device = own.pointer_mode == CUBLASLT_POINTER_MODE_DEVICE;
    request.batch = light<LightLayout>(d).batch;
    request.alpha = Operand{"alpha", element_of(own.scale), alpha}.factor(on_device);
    request.beta = Operand{"beta", element_of(own.scale), beta}.factor(on_device);
    send(call, stream, request);
  });
}

}  // extern "C"
}  // namespace warpgrade::vgpu::host
