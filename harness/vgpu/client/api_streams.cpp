// Streams and events. Work is always done already, so a query succeeds, and counts as a wait.

#include <algorithm>

#include "vgpu/client/executable.h"
#include "vgpu/client/runtime.h"

namespace warpgrade::vgpu::host {
namespace {

constexpr int kGreatestPriority = -5;

cudaError_t create_stream(const char* name, cudaStream_t* handle, unsigned flags, int priority) {
  return api(name, [&](Runtime& state) {
    require(flags <= cudaStreamNonBlocking, "the flags are unknown");
    result_at(handle) = nullptr;
    Stream& stream = state.timeline.create_stream(flags == cudaStreamDefault);
    stream.priority = std::clamp(priority, kGreatestPriority, 0);
    *handle = reinterpret_cast<cudaStream_t>(stream.id);
  });
}

cudaError_t wait_for_stream(const char* name, cudaStream_t handle) {
  return api(name,
             [&](Runtime& state) { state.wait_for(state.timeline.mark(state.stream(handle))); });
}

Event& event_of(Runtime& state, cudaEvent_t handle) {
  const auto found = state.events.find(address_of(handle));
  if (found == state.events.end()) {
    refuse(
        cudaErrorInvalidResourceHandle, "the event was never created, or has been destroyed",
        "Call cudaEventCreate before an event's first use, and cudaEventDestroy after its last.");
  }
  return found->second;
}

cudaError_t create_event(const char* name, cudaEvent_t* handle, unsigned flags) {
  return api(name, [&](Runtime& state) {
    require(flags < 2 * cudaEventInterprocess, "the flags are unknown");
    result_at(handle) = reinterpret_cast<cudaEvent_t>(state.next_event);
    state.events[state.next_event++] = {flags};
  });
}

cudaError_t record_event(const char* name, cudaEvent_t handle, cudaStream_t stream) {
  return api(name, [&](Runtime& state) {
    Event& event = event_of(state, handle);
    event.point = state.timeline.mark(state.stream(stream));
    event.recorded = std::chrono::steady_clock::now();
  });
}

cudaError_t wait_for_event(const char* name, cudaEvent_t handle) {
  return api(name, [&](Runtime& state) { state.wait_for(event_of(state, handle).point); });
}

const Event& timed_event(Runtime& state, cudaEvent_t handle) {
  const Event& event = event_of(state, handle);
  if (!event.recorded || (event.flags & cudaEventDisableTiming) != 0) {
    refuse(cudaErrorInvalidResourceHandle,
           "an event was never recorded, or was created without timing",
           "Call cudaEventRecord on both events first.");
  }
  return event;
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
  return api(__func__, [&](Runtime&) {
    if (least != nullptr) *least = 0;
    if (greatest != nullptr) *greatest = kGreatestPriority;
  });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return api(__func__, [&](Runtime& state) {
    result_at(flags) = state.stream(stream).blocking ? cudaStreamDefault : cudaStreamNonBlocking;
  });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return api(__func__,
             [&](Runtime& state) { result_at(priority) = state.stream(stream).priority; });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return api(__func__, [&](Runtime& state) {
    if (address_of(stream) <= address_of(cudaStreamPerThread)) {
      refuse(cudaErrorInvalidResourceHandle, "the default stream cannot be destroyed",
             "Destroy only streams that cudaStreamCreate made.");
    }
    state.timeline.destroy_stream(state.stream(stream));
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) { return wait_for_stream(__func__, stream); }

cudaError_t cudaStreamQuery(cudaStream_t stream) { return wait_for_stream(__func__, stream); }

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned) {
  return api(__func__, [&](Runtime& state) {
    state.timeline.wait(state.stream(stream), event_of(state, event).point);
  });
}

// A callback may tell the host that the stream has come this far, by means that we cannot see. So
// it counts as a wait.

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                  unsigned flags) {
  return api(__func__, [&](Runtime& state) {
    require(callback != nullptr && flags == 0, "it needs a function, and flags of 0");
    state.timeline.host_waits(state.timeline.mark(state.stream(stream)));
    callback(stream, state.kernel_fault, data);
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return api(__func__, [&](Runtime& state) {
    require(function != nullptr, "it needs a function");
    state.timeline.host_waits(state.timeline.mark(state.stream(stream)));
    if (state.kernel_fault == cudaSuccess) function(data);
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) { return create_event(__func__, event, 0); }

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return create_event(__func__, event, flags);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return api(__func__, [&](Runtime& state) {
    event_of(state, event);
    state.events.erase(address_of(event));
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return record_event(__func__, event, stream);
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned) {
  return record_event(__func__, event, stream);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) { return wait_for_event(__func__, event); }

cudaError_t cudaEventQuery(cudaEvent_t event) { return wait_for_event(__func__, event); }

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return api(__func__, [&](Runtime& state) {
    const Event& first = timed_event(state, start);
    const Event& last = timed_event(state, end);
    if (state.timeline.has_work_before(last.point)) {
      state.log.add({.kind = Kind::missing_sync,
                     .severity = Severity::warning,
                     .place = student_place(),
                     .message = "the work before the second event may not have finished, and then "
                                "a GPU gives no time",
                     .hint = "Call cudaEventSynchronize on that event first."});
    }
    result_at(milliseconds) =
        std::chrono::duration<float, std::milli>(*last.recorded - *first.recorded).count();
  });
}

}  // extern "C"
}  // namespace warpgrade::vgpu::host
