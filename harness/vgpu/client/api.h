#pragma once

// `api`, through which every call of the CUDA runtime goes, and the ways to make a request of the
// device from inside one.

#include <cuda_runtime_api.h>

#include "vgpu/client/backlog.h"
#include "vgpu/client/connection.h"

namespace warpgrade::vgpu::host {

inline thread_local cudaError_t last_error = cudaSuccess;

/// What findings call a launch with <<< >>>.
inline constexpr const char* kLaunchName = "the launch";

/// One call of the API, in progress.
class Call {
 public:
  explicit Call(const char* function) : caller_{function} {}
  /// Does again what an earlier call recorded.
  explicit Call(Caller earlier) : caller_(std::move(earlier)), knows_place_(true) {}

  /// Asks at once, whatever work is still held.
  template <class Request>
  typename Request::Reply ask(const Request& request, const Data& data = {}) {
    if (auto reply = the<Connection>().try_ask(caller(), request, data)) return *reply;
    return ask_after(std::nullopt, request, data);
  }

  /// Asks once the device has all earlier work of the stream, or of every stream.
  template <class Request>
  typename Request::Reply ask_after(After after, const Request& request, const Data& data = {},
                                    const ReadData<Request>& read_data = {}) {
    typename Request::Reply reply{};
    the<Backlog>().wait(after, [&] {
      auto attempt = the<Connection>().try_ask(caller(), request, data, read_data);
      if (attempt) reply = std::move(*attempt);
      return attempt.has_value();
    });
    return reply;
  }

  /// Puts work in a stream, without waiting for what is ahead of it.
  template <class Request>
  void submit(uint64_t stream, const Request& request, const Data& data = {}) {
    submit_after(stream, stream, request, data);
  }

  template <class Request>
  void submit_after(After after, uint64_t stream, const Request& request, const Data& data = {}) {
    if (!the<Backlog>().delays(after) && the<Connection>().try_ask(caller(), request, data)) return;
    auto attempt = [from = caller(), request, kept = copy_of(data)] {
      return the<Connection>().try_ask(from, request, kept).has_value();
    };
    the<Backlog>().hold({stream, after, std::move(attempt)});
  }

  /// The device's number for a stream's handle.
  uint64_t stream(cudaStream_t handle);
  const Caller& caller();

  /// Turns the exception in flight into findings and an error code, or ends the process.
  cudaError_t fail();

 private:
  static Data copy_of(const Data& data);

  Caller caller_;
  bool knows_place_ = false;
};

void begin_call(std::string_view name, bool needs_device);

/// Runs `body(call)` as the API call `name`. A call that does not need the device works even after
/// a kernel's fault.
template <class Body>
cudaError_t api(const char* name, Body body, bool needs_device = true) {
  const Entry entry;
  Call call(name);
  try {
    begin_call(name, needs_device);
    body(call);
    return cudaSuccess;
  } catch (...) {
    return last_error = call.fail();
  }
}

template <class Body>
cudaError_t query(const char* name, Body body) {
  return api(name, body, false);
}

void require_device(int device);

/// Where a call is to put a result. Refuses null.
template <class T>
T& result_at(T* pointer) {
  if (pointer == nullptr) {
    refuse(cudaErrorInvalidValue, "it has a null pointer for its result",
           "Pass the address of your variable, with &, so that the call can set it.");
  }
  return *pointer;
}

}  // namespace warpgrade::vgpu::host
