// Streams, events, callbacks and waiting.

#include <algorithm>
#include <memory>

#include "vgpu/client/api.h"
#include "vgpu/client/capture.h"
#include "vgpu/client/stopwatch.h"
#include "vgpu/protocol/streams.h"

namespace warpgrade::vgpu::host {
namespace {

using protocol::Awaited;

constexpr int kGreatestPriority = -5;

cudaError_t create_stream(const char* name, cudaStream_t* handle, unsigned flags, int priority) {
  return api(name, [&](Call& call) {
    require(flags <= cudaStreamNonBlocking, "the flags are unknown");
    const protocol::StreamFacts facts{flags == cudaStreamDefault,
                                      std::clamp(priority, kGreatestPriority, 0)};
    result_at(handle) =
        reinterpret_cast<cudaStream_t>(call.ask(protocol::CreateStream{facts}).value);
  });
}

cudaError_t create_event(const char* name, cudaEvent_t* handle, unsigned flags) {
  return api(name, [&](Call& call) {
    require(flags < 2 * cudaEventInterprocess, "the flags are unknown");
    const bool timed = (flags & cudaEventDisableTiming) == 0;
    result_at(handle) = reinterpret_cast<cudaEvent_t>(call.ask(protocol::CreateEvent{timed}).value);
  });
}

cudaError_t record_event(const char* name, cudaEvent_t event, cudaStream_t stream) {
  return api(name, [&](Call& call) {
    const uint64_t id = call.stream(stream);
    if (capture_event_record(address_of(event), id)) return;
    call.submit(id, protocol::RecordEvent{address_of(event), id});
  });
}

/// cudaErrorNotReady is an answer, and so is not kept as the last error.
template <class Handle>
cudaError_t ask_if_finished(const char* name, Awaited what, Handle handle_in) {
  bool finished = false;
  const cudaError_t error = api(name, [&](Call& call) {
    const uint64_t handle = handle_in(call);
    the<Stopwatch>().on_wait();
    if (the<Backlog>().delays(what == Awaited::stream ? After(handle) : std::nullopt)) {
      return the<Backlog>().release_callbacks();
    }
    const protocol::Wait request{what, handle, true};
    finished = the<Connection>().try_ask(call.caller(), request).value_or(false);
  });
  return error != cudaSuccess || finished ? error : cudaErrorNotReady;
}

/// A callback may tell the host that the stream has come this far, by means that we cannot see. So
/// once it runs, it counts as a wait. It is given the fault of an earlier kernel.
void add_callback(Call& call, cudaStream_t stream, std::function<void(cudaError_t)> callback) {
  const uint64_t id = call.stream(stream);
  const auto replay = [callback](Call& later, uint64_t other) {
    add_callback(later, reinterpret_cast<cudaStream_t>(other), callback);
  };
  if (capture(call, id, replay)) return;
  call.ask(protocol::DescribeStream{id});
  const auto fault = std::make_shared<cudaError_t>(cudaSuccess);
  const auto attempt = [caller = call.caller(), id, fault] {
    try {
      return the<Connection>().try_ask(caller, protocol::Wait{Awaited::stream, id}).has_value();
    } catch (const Refusal& refusal) {
      *fault = refusal.code;
      return true;
    }
  };
  the<Backlog>().hold(
      {id, id, attempt, [callback = std::move(callback), fault] { callback(*fault); }});
}

}  // namespace

extern "C" {

cudaError_t cudaStreamCreate(cudaStream_t* stream) { return create_stream(__func__, stream, 0, 0); }

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return create_stream(__func__, stream, flags, 0);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return create_stream(__func__, stream, flags, priority);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return api(__func__, [&](Call&) {
    if (least != nullptr) *least = 0;
    if (greatest != nullptr) *greatest = kGreatestPriority;
  });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return api(__func__, [&](Call& call) {
    const bool blocking = call.ask(protocol::DescribeStream{call.stream(stream)}).blocking;
    result_at(flags) = blocking ? cudaStreamDefault : cudaStreamNonBlocking;
  });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return api(__func__, [&](Call& call) {
    result_at(priority) = call.ask(protocol::DescribeStream{call.stream(stream)}).priority;
  });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return api(__func__, [&](Call& call) {
    if (address_of(stream) <= address_of(cudaStreamPerThread)) {
      refuse(cudaErrorInvalidResourceHandle, "the default stream cannot be destroyed",
             "Destroy only streams that cudaStreamCreate made.");
    }
    call.submit(address_of(stream), protocol::DestroyStream{address_of(stream)});
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return api(__func__, [&](Call& call) {
    const uint64_t id = call.stream(stream);
    require_no_capture(id);
    call.ask_after(id, protocol::Wait{Awaited::stream, id});
  });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return ask_if_finished(__func__, Awaited::stream,
                         [&](Call& call) { return call.stream(stream); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned) {
  return api(__func__, [&](Call& call) {
    const uint64_t id = call.stream(stream);
    if (capture_event_wait(address_of(event), id)) return;
    call.submit_after(std::nullopt, id, protocol::FollowEvent{address_of(event), id});
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                  unsigned flags) {
  return api(__func__, [&](Call& call) {
    require(callback != nullptr && flags == 0, "it needs a function, and flags of 0");
    add_callback(call, stream, [=](cudaError_t fault) { callback(stream, fault, data); });
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return api(__func__, [&](Call& call) {
    require(function != nullptr, "it needs a function");
    add_callback(call, stream, [=](cudaError_t fault) {
      if (fault == cudaSuccess) function(data);
    });
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) { return create_event(__func__, event, 0); }

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return create_event(__func__, event, flags);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return api(__func__, [&](Call& call) {
    // No other work need follow this, so it is given a stream that does not exist.
    call.submit_after(std::nullopt, UINT64_MAX, protocol::DestroyEvent{address_of(event)});
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return record_event(__func__, event, stream);
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned) {
  return record_event(__func__, event, stream);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return api(__func__, [&](Call& call) {
    call.ask_after(std::nullopt, protocol::Wait{Awaited::event, address_of(event)});
  });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return ask_if_finished(__func__, Awaited::event, [&](Call&) { return address_of(event); });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return api(__func__, [&](Call& call) {
    const protocol::TimeBetween request{address_of(start), address_of(end)};
    result_at(milliseconds) = call.ask_after(std::nullopt, request);
  });
}

}  // extern "C"
}  // namespace warpgrade::vgpu::host
