#include <cstdlib>
#include <cstring>

#include "vgpu/client/executable.h"
#include "vgpu/client/properties.h"
#include "vgpu/client/runtime.h"

namespace warpgrade::vgpu::host {
namespace {

constexpr size_t kPitchAlignment = 512;
constexpr size_t kHostAlignment = 512;

size_t free_device_bytes(Runtime& state) {
  const size_t total = device_properties().totalGlobalMem;
  return total - std::min<size_t>(total, state.bytes_in_use());
}

[[noreturn]] void refuse_size(size_t bytes) {
  refuse(cudaErrorMemoryAllocation, "there is no room for " + bytes_text(bytes),
         "Print the size: it may be negative, have overflowed, or use a variable that is not set "
         "yet.");
}

size_t product_or_most(size_t a, size_t b) {
  size_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}

void allocate_on_device(Runtime& state, void** pointer, size_t bytes) {
  result_at(pointer) = nullptr;
  if (bytes == 0) return;
  const Buffer* buffer =
      bytes > free_device_bytes(state)
          ? nullptr
          : state.device.memory().allocate(BufferKind::device, bytes, student_place());
  if (buffer == nullptr) refuse_size(bytes);
  *pointer = reinterpret_cast<void*>(buffer->address);
}

size_t pitch_for(size_t width) {
  return product_or_most(width / kPitchAlignment + (width % kPitchAlignment != 0 ? 1 : 0),
                         kPitchAlignment);
}

void open_to_kernels(Runtime& state, BufferKind kind, void* host, size_t bytes,
                     HostAllocation allocation) {
  state.forget_reused_buffers();
  Buffer* buffer = state.device.memory().adopt(kind, host, bytes, student_place());
  if (kind == BufferKind::managed) state.fresh.add(*buffer);
  state.host_allocations[address_of(host)] = allocation;
  state.has_host_allocations = true;
}

/// From the sanitizer's heap, so that host code's use of it is checked too.
void allocate_on_host(Runtime& state, BufferKind kind, void** pointer, size_t bytes,
                      unsigned flags) {
  result_at(pointer) = nullptr;
  if (bytes == 0) return;
  if (bytes > device_properties().totalGlobalMem ||
      ::posix_memalign(pointer, kHostAlignment, bytes) != 0)
    refuse_size(bytes);
  std::memset(*pointer, 0, bytes);
  open_to_kernels(state, kind, *pointer, bytes, {.flags = flags});
}

[[noreturn]] void refuse_buffer(const Buffer& buffer, std::string reason, std::string hint) {
  throw Refusal{cudaErrorInvalidValue, Finding{.kind = Kind::api_error,
                                               .message = std::move(reason),
                                               .hint = std::move(hint),
                                               .buffer = buffer.describe()}};
}

/// The live allocation that starts at `pointer`.
Buffer& allocation_at(Runtime& state, const void* pointer) {
  Buffer* buffer = state.device.memory().nearest(address_of(pointer));
  const auto host = state.host_allocations.find(buffer == nullptr ? 0 : buffer->address);
  const bool is_owned = host != state.host_allocations.end() && host->second.owned;
  if (buffer == nullptr || (buffer->kind != BufferKind::device && !is_owned && !buffer->freed())) {
    refuse(cudaErrorInvalidValue, "the pointer is not a live CUDA allocation",
           "Free each pointer once, with the call that matches: cudaFree for cudaMalloc, "
           "cudaFreeHost for cudaMallocHost, free for malloc. Pass the pointer itself, without &.");
  }
  if (buffer->address != address_of(pointer)) {
    refuse_buffer(*buffer, "the pointer is not the start of its buffer",
                  "Keep the pointer that the allocation gave you, and free that.");
  }
  if (buffer->freed()) {
    throw Refusal{cudaErrorInvalidValue,
                  Finding{.kind = Kind::use_after_free,
                          // Tidying up after cudaDeviceReset, as destructors do, can harm nothing.
                          .severity = buffer->freed_at == state.reset_at ? Severity::warning
                                                                         : Severity::error,
                          .message = "the buffer has been freed already",
                          .hint = "Free each buffer once. cudaDeviceReset frees them all.",
                          .related = {{buffer->freed_at, "freed here"}},
                          .buffer = buffer->describe()}};
  }
  return *buffer;
}

Buffer& freeable_on_device(Runtime& state, const void* pointer) {
  Buffer& buffer = allocation_at(state, pointer);
  if (buffer.kind == BufferKind::pinned)
    refuse_buffer(buffer, "the pointer is to pinned host memory",
                  "Release memory from cudaMallocHost or cudaHostAlloc with cudaFreeHost.");
  return buffer;
}

Buffer& host_buffer_at(Runtime& state, const void* pointer) {
  Buffer* buffer = state.buffer_at(address_of(pointer));
  if (buffer == nullptr || !is_on_host(*buffer)) {
    refuse(cudaErrorInvalidValue, "the pointer is not to pinned memory",
           "Allocate it with cudaHostAlloc, or pin it with cudaHostRegister.");
  }
  return *buffer;
}

void require_managed(Runtime& state, const void* pointer, size_t bytes) {
  const Buffer* buffer = state.buffer_at(address_of(pointer));
  if (buffer == nullptr || buffer->kind != BufferKind::managed ||
      !buffer->holds(address_of(pointer), bytes)) {
    refuse(cudaErrorInvalidValue, "the range is not all managed memory",
           "This call is for memory from cudaMallocManaged. Check the pointer and the size.");
  }
}

}  // namespace

extern "C" {

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  return api(__func__, [&](Runtime& state) { allocate_on_device(state, pointer, bytes); });
}

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  return api(__func__, [&](Runtime& state) {
    state.stream(stream);
    allocate_on_device(state, pointer, bytes);
  });
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  return api(__func__, [&](Runtime& state) {
    result_at(pitch) = pitch_for(width);
    allocate_on_device(state, pointer, product_or_most(*pitch, height));
  });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent) {
  return api(__func__, [&](Runtime& state) {
    result_at(pointer) = {nullptr, pitch_for(extent.width), extent.width, extent.height};
    allocate_on_device(
        state, &pointer->ptr,
        product_or_most(product_or_most(pointer->pitch, extent.height), extent.depth));
  });
}

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned flags) {
  return api(__func__, [&](Runtime& state) {
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost, "the flags are unknown");
    allocate_on_host(state, BufferKind::managed, pointer, bytes, 0);
  });
}

cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
  return api(__func__, [&](Runtime& state) {
    allocate_on_host(state, BufferKind::pinned, pointer, bytes, 0);
  });
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned flags) {
  return api(__func__, [&](Runtime& state) {
    require(flags < 2 * cudaHostAllocWriteCombined, "the flags are unknown");
    allocate_on_host(state, BufferKind::pinned, pointer, bytes, flags);
  });
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned flags) {
  return api(__func__, [&](Runtime& state) {
    const Range range{address_of(pointer), address_of(pointer) + bytes};
    require(pointer != nullptr && range.begin < range.end && !is_device_address(range.begin),
            "the range is not host memory");
    const auto next = state.host_allocations.lower_bound(range.begin);
    if (state.buffer_at(range.begin) != nullptr ||
        (next != state.host_allocations.end() && next->first < range.end)) {
      refuse(cudaErrorHostMemoryAlreadyRegistered, "part of the range is pinned already",
             "Register each range once.");
    }
    // Programs round the size up to whole pages, so only the part that is theirs is opened.
    const uint64_t valid = valid_host_bytes(range);
    require(valid > 0, "the range is not allocated");
    open_to_kernels(state, BufferKind::pinned, pointer, valid, {.owned = false, .flags = flags});
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return api(__func__, [&](Runtime& state) {
    const auto found = state.host_allocations.find(address_of(pointer));
    if (found == state.host_allocations.end()) {
      refuse(cudaErrorHostMemoryNotRegistered, "the pointer was not registered",
             "Pass the pointer that cudaHostRegister was given, before you free it.");
    }
    require(!found->second.owned, "the memory came from cudaMallocHost, not cudaHostRegister");
    state.wait_for_device();
    state.release(*state.buffer_at(found->first), student_place());
  });
}

cudaError_t cudaHostGetDevicePointer(void** device, void* host, unsigned flags) {
  return api(__func__, [&](Runtime& state) {
    require(flags == 0, "the flags must be 0");
    host_buffer_at(state, host);
    result_at(device) = host;
  });
}

cudaError_t cudaHostGetFlags(unsigned* flags, void* host) {
  return api(__func__, [&](Runtime& state) {
    const auto found = state.host_allocations.find(host_buffer_at(state, host).address);
    require(found != state.host_allocations.end(), "the pointer is to a variable");
    result_at(flags) = found->second.flags | cudaHostAllocMapped;
  });
}

cudaError_t cudaFree(void* pointer) {
  return api(__func__, [&](Runtime& state) {
    if (pointer == nullptr) return;
    Buffer& buffer = freeable_on_device(state, pointer);
    state.wait_for_device();
    state.release(buffer, student_place());
  });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return api(__func__, [&](Runtime& state) {
    if (pointer == nullptr) return;
    Buffer& buffer = freeable_on_device(state, pointer);
    const Place place = student_place();
    state.timeline.add(state.stream(stream), "cudaFreeAsync", place,
                       {{{buffer.address, buffer.address + buffer.size}, Touch::write}});
    state.release(buffer, place);
  });
}

cudaError_t cudaFreeHost(void* pointer) {
  return api(__func__, [&](Runtime& state) {
    if (pointer == nullptr) return;
    Buffer& buffer = allocation_at(state, pointer);
    if (buffer.kind != BufferKind::pinned)
      refuse_buffer(buffer, "the pointer is not to pinned host memory",
                    "Release memory from cudaMalloc or cudaMallocManaged with cudaFree.");
    state.wait_for_device();
    state.release(buffer, student_place());
  });
}

cudaError_t cudaMemGetInfo(size_t* available, size_t* total) {
  return api(__func__, [&](Runtime& state) {
    if (available != nullptr) *available = free_device_bytes(state);
    if (total != nullptr) *total = device_properties().totalGlobalMem;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return api(__func__, [&](Runtime& state) {
    void* plain = const_cast<void*>(pointer);
    const Buffer* buffer = state.buffer_at(address_of(pointer));
    if (buffer == nullptr) {
      result_at(attributes) = {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, plain};
    } else if (is_on_host(*buffer)) {
      result_at(attributes) = {
          buffer->kind == BufferKind::pinned ? cudaMemoryTypeHost : cudaMemoryTypeManaged, 0, plain,
          plain};
    } else {
      result_at(attributes) = {cudaMemoryTypeDevice, 0, plain, nullptr};
    }
  });
}

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, int device,
                                 cudaStream_t stream) {
  return api(__func__, [&](Runtime& state) {
    state.stream(stream);
    if (device != cudaCpuDeviceId) require_device(device);
    require_managed(state, pointer, bytes);
  });
}

cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise, int) {
  return api(__func__, [&](Runtime& state) { require_managed(state, pointer, bytes); });
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t bytes, unsigned) {
  return api(__func__, [&](Runtime& state) {
    state.stream(stream);
    require_managed(state, pointer, bytes);
  });
}

}  // extern "C"
}  // namespace warpgrade::vgpu::host
