#pragma once

// `library_call`, through which every call of cuBLAS, cuRAND, cuFFT and cuSPARSE goes.

#include <cuda_runtime_api.h>

#include <functional>
#include <map>
#include <string>

#include "vgpu/client/api.h"
#include "vgpu/libraries/request.h"

namespace warpgrade::vgpu::host {

/// Thrown where the real library would return a status other than success.
struct Rejection {
  int status;
  const char* status_name;
  std::string reason;  ///< goes on from "cublasSgemm failed with CUBLAS_STATUS_INVALID_VALUE: "
  std::string hint;
};

#define WARPGRADE_STATUS(status) status, #status

/// Returns 0, a Rejection's status, or `on_fault` after a failure of the runtime's own.
int library_call(const char* name, int on_fault, const std::function<void(Call&)>& body);

/// Queues the request. If it has a reply, waits for that and returns it.
std::string send(Call& call, cudaStream_t stream, const libraries::Request& request);

/// Destroying a handle frees device memory of the library's own, and so waits for the device.
void wait_as_freeing_does(Call& call);

/// A pointer as a call gave it, with the type and spacing of the elements there.
struct Operand {
  const char* role;
  libraries::Element type;
  const void* pointer;
  bool is_listed = false;
  int64_t step = 1;  ///< a vector's increment, or a matrix's leading dimension
  int64_t batch_step = 0;

  /// A negative increment starts from the far end, as in BLAS.
  libraries::View vector(int64_t length) const;
  libraries::View matrix(int64_t rows, int64_t columns) const;
  /// A scalar that the device reads, or else that is read here and now.
  libraries::Factor factor(bool on_device) const;
};

/// Throws Unsupported for a cudaDataType that we lack.
libraries::Element element_of(int data_type);

/// Ends the program, as a real library's fault would, unless the host can use these bytes.
void require_on_host(const char* role, const void* pointer, uint64_t bytes);

/// Objects that a program knows by number, so that a stale or unset handle is found out.
template <class Object>
class Handles {
 public:
  template <class Handle>
  void add(Handle* handle, Object object) {
    objects_.emplace(next_, std::move(object));
    *handle = Handle(next_++);  // NOLINT(google-readability-casting): to a pointer or an int
  }

  template <class Handle>
  Object* find(Handle handle) {
    const auto entry = objects_.find(uint64_t(handle));
    return entry == objects_.end() ? nullptr : &entry->second;
  }

  template <class Handle>
  Object& get(Handle handle, int status, const char* status_name) {
    if (Object* object = find(handle)) return *object;
    throw Rejection{status, status_name,
                    "it is given a handle that was never created, or has been destroyed",
                    "Create each handle, plan or descriptor before its first use, and destroy it "
                    "after its last."};
  }

  template <class Handle>
  void erase(Handle handle) {
    objects_.erase(uint64_t(handle));
  }

 private:
  std::map<uint64_t, Object> objects_;
  uint64_t next_ = 0x5100;
};

}  // namespace warpgrade::vgpu::host
