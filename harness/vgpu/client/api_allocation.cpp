#include "vgpu/client/api.h"
#include "vgpu/client/capture.h"
#include "vgpu/client/host_memory.h"
#include "vgpu/client/shared_memory.h"
#include "vgpu/client/unset_cells.h"
#include "vgpu/protocol/memory.h"
#include "vgpu/protocol/properties.h"
#include "vgpu/protocol/streams.h"

namespace warpgrade::vgpu::host {
namespace {

using protocol::HostMemory;
using protocol::Release;

constexpr size_t kPitchAlignment = 512;

size_t product_or_most(size_t a, size_t b) {
  size_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}

void allocate_on_device(Call& call, void** pointer, const protocol::Allocate& request) {
  result_at(pointer) = nullptr;
  *pointer = reinterpret_cast<void*>(call.ask(request).value);
}

size_t pitch_for(size_t width) {
  return product_or_most(width / kPitchAlignment + (width % kPitchAlignment != 0 ? 1 : 0),
                         kPitchAlignment);
}

void open_to_kernels(Call& call, const protocol::OpenToKernels& request) {
  try {
    call.ask(request);
  } catch (const Refusal&) {
    the<SharedMemory>().release(request.range.begin);
    throw;
  }
}

void allocate_on_host(Call& call, HostMemory kind, void** pointer, size_t bytes, unsigned flags) {
  result_at(pointer) = nullptr;
  if (bytes == 0) return;
  if (bytes > device_properties().totalGlobalMem) refuse_size(bytes);
  const Range block = the<SharedMemory>().allocate(call, bytes);
  open_to_kernels(call, {block, kind, flags});
  *pointer = reinterpret_cast<void*>(block.begin);
}

cudaError_t free_buffer(const char* name, void* pointer, Release how) {
  return api(name, [&](Call& call) {
    if (pointer == nullptr && how != Release::unregister) return;
    call.ask_after(std::nullopt, protocol::Free{address_of(pointer), how});
    the<SharedMemory>().release(address_of(pointer));
  });
}

/// Nothing unless a live buffer holds the pointer.
std::optional<protocol::BufferFacts> buffer_at(Call& call, const void* pointer) {
  auto buffer = call.ask(protocol::FindBuffer{address_of(pointer)});
  if (buffer && (buffer->freed || !buffer->range.holds(address_of(pointer)))) buffer.reset();
  return buffer;
}

protocol::BufferFacts host_buffer_at(Call& call, const void* pointer) {
  const auto buffer = buffer_at(call, pointer);
  if (!buffer || !buffer->on_host) {
    refuse(cudaErrorInvalidValue, "the pointer is not to pinned memory",
           "Allocate it with cudaHostAlloc, or pin it with cudaHostRegister.");
  }
  return *buffer;
}

void require_managed(Call& call, const void* pointer, size_t bytes) {
  const auto buffer = buffer_at(call, pointer);
  if (!buffer || buffer->on_host != HostMemory::managed ||
      bytes > buffer->range.end - address_of(pointer)) {
    refuse(cudaErrorInvalidValue, "the range is not all managed memory",
           "This call is for memory from cudaMallocManaged. Check the pointer and the size.");
  }
}

}  // namespace

extern "C" {

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  return api(__func__, [&](Call& call) {
    require_no_strict_capture();
    allocate_on_device(call, pointer, {bytes});
  });
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  return api(__func__, [&](Call& call) {
    result_at(pitch) = pitch_for(width);
    allocate_on_device(call, pointer, {product_or_most(*pitch, height), 0, *pitch});
  });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent) {
  return api(__func__, [&](Call& call) {
    result_at(pointer) = {nullptr, pitch_for(extent.width), extent.width, extent.height};
    allocate_on_device(
        call, &pointer->ptr,
        {product_or_most(product_or_most(pointer->pitch, extent.height), extent.depth), 0,
         pointer->pitch});
  });
}

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned flags) {
  return api(__func__, [&](Call& call) {
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost, "the flags are unknown");
    allocate_on_host(call, HostMemory::managed, pointer, bytes, 0);
  });
}

cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
  return api(__func__,
             [&](Call& call) { allocate_on_host(call, HostMemory::pinned, pointer, bytes, 0); });
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned flags) {
  return api(__func__, [&](Call& call) {
    require(flags < 2 * cudaHostAllocWriteCombined, "the flags are unknown");
    allocate_on_host(call, HostMemory::pinned, pointer, bytes, flags);
  });
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned flags) {
  return api(__func__, [&](Call& call) {
    Range range{address_of(pointer), address_of(pointer) + bytes};
    require(pointer != nullptr && !range.empty() && !kDeviceAddresses.overlaps(range),
            "the range is not host memory");
    if (the<SharedMemory>().overlaps_any(range)) {
      refuse(cudaErrorHostMemoryAlreadyRegistered, "part of the range is pinned already",
             "Register each range once.");
    }
    the<UnsetCells>().before_writing(range);
    // Programs round the size up to whole pages, so only the part that is theirs is opened.
    range.end = range.begin + valid_host_bytes(range);
    require(!range.empty() && !the<SharedMemory>().is_in_arena(range.begin),
            "the range is not allocated");
    if (range.size() > device_properties().totalGlobalMem) refuse_size(bytes);
    the<SharedMemory>().lend(call, range, false);
    open_to_kernels(call, {range, HostMemory::registered, flags});
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return free_buffer(__func__, pointer, Release::unregister);
}

cudaError_t cudaHostGetDevicePointer(void** device, void* host, unsigned flags) {
  return api(__func__, [&](Call& call) {
    require(flags == 0, "the flags must be 0");
    host_buffer_at(call, host);
    result_at(device) = host;
  });
}

cudaError_t cudaHostGetFlags(unsigned* flags, void* host) {
  return api(__func__, [&](Call& call) {
    const std::optional<uint32_t> given = host_buffer_at(call, host).flags;
    require(given.has_value(), "the pointer is to a variable");
    result_at(flags) = given.value_or(0) | cudaHostAllocMapped;
  });
}

cudaError_t cudaFree(void* pointer) { return free_buffer(__func__, pointer, Release::device); }

cudaError_t cudaFreeHost(void* pointer) { return free_buffer(__func__, pointer, Release::host); }

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  if (!kDeviceAddresses.holds(address_of(pointer)))
    return free_buffer(__func__, pointer, Release::device);
  return api(__func__, [&](Call& call) {
    const uint64_t id = call.stream(stream);
    call.submit(id, protocol::Free{address_of(pointer), Release::in_stream, id});
  });
}

cudaError_t cudaMemGetInfo(size_t* available, size_t* total) {
  return api(__func__, [&](Call& call) {
    if (available != nullptr) *available = call.ask(protocol::FreeBytes{}).value;
    if (total != nullptr) *total = device_properties().totalGlobalMem;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return api(__func__, [&](Call& call) {
    void* plain = const_cast<void*>(pointer);
    const auto buffer = buffer_at(call, pointer);
    const int device = buffer ? static_cast<int>(buffer->device) : cudaInvalidDeviceId;
    if (!buffer) {
      result_at(attributes) = {cudaMemoryTypeUnregistered, device, nullptr, plain};
    } else if (buffer->on_host) {
      const bool managed = buffer->on_host == HostMemory::managed;
      result_at(attributes) = {managed ? cudaMemoryTypeManaged : cudaMemoryTypeHost, device, plain,
                               plain};
    } else {
      result_at(attributes) = {cudaMemoryTypeDevice, device, plain, nullptr};
    }
  });
}

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, int device,
                                 cudaStream_t stream) {
  return api(__func__, [&](Call& call) {
    call.ask(protocol::DescribeStream{call.stream(stream)});
    if (device != cudaCpuDeviceId) require_device(device);
    require_managed(call, pointer, bytes);
  });
}

cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise, int) {
  return api(__func__, [&](Call& call) { require_managed(call, pointer, bytes); });
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t bytes, unsigned) {
  return api(__func__, [&](Call& call) {
    call.ask(protocol::DescribeStream{call.stream(stream)});
    require_managed(call, pointer, bytes);
  });
}

}  // extern "C"
}  // namespace warpgrade::vgpu::host
