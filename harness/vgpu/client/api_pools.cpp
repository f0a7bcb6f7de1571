// Memory pools. Nothing is kept for reuse here, so a pool is only its settings.

#include <cstring>
#include <map>
#include <span>
#include <utility>

#include "base/error.h"
#include "vgpu/client/api.h"
#include "vgpu/client/capture.h"
#include "vgpu/protocol/memory.h"
#include "vgpu/protocol/properties.h"

namespace warpgrade::vgpu::host {
namespace {

/// That of the first device. The others' follow.
constexpr uint64_t kDefaultPool = 0x8000;

struct Pool {
  uint32_t device = 0;
  /// By cudaMemPoolAttr.
  std::array<uint64_t, cudaMemPoolAttrReleaseThreshold + 1> settings{0, 1, 1, 1, 0};
};

struct Pools {
  Pools() {
    for (uint32_t device = 0; std::cmp_less(device, device_count()); ++device)
      current.push_back(live.emplace(next++, Pool{device}).first->first);
  }

  std::map<uint64_t, Pool> live;
  std::vector<uint64_t> current;  ///< by device
  uint64_t next = kDefaultPool;
};

Pool& pool_named(cudaMemPool_t pool) {
  const auto entry = the<Pools>().live.find(address_of(pool));
  require(entry != the<Pools>().live.end(), "the pool was never made, or has been destroyed");
  return entry->second;
}

cudaError_t move_pool_setting(const char* name, cudaMemPool_t pool, cudaMemPoolAttr which,
                              void* value, bool sets) {
  return api(name, [&](Call&) {
    if (which > cudaMemPoolAttrReleaseThreshold)
      throw Unsupported("the virtual GPU keeps no figures on a memory pool's use");
    require(value != nullptr, "its value is a null pointer");
    void* setting = &pool_named(pool).settings[which];
    std::memcpy(sets ? setting : value, sets ? value : setting,
                which == cudaMemPoolAttrReleaseThreshold ? sizeof(uint64_t) : sizeof(int));
  });
}

void allocate_in_stream(Call& call, void** pointer, const protocol::Allocate& request) {
  if (capture_status(request.stream) != cudaStreamCaptureStatusNone)
    throw Unsupported("the virtual GPU lacks allocations within a graph");
  result_at(pointer) = nullptr;
  *pointer = reinterpret_cast<void*>(call.ask(request).value);
}

}  // namespace

extern "C" {

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  return api(__func__,
             [&](Call& call) { allocate_in_stream(call, pointer, {bytes, call.stream(stream)}); });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return api(__func__, [&](Call&) {
    require_device(device);
    result_at(pool) = reinterpret_cast<cudaMemPool_t>(kDefaultPool + device);
  });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  return api(__func__, [&](Call&) {
    require_device(device);
    result_at(pool) = reinterpret_cast<cudaMemPool_t>(the<Pools>().current[device]);
  });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return api(__func__, [&](Call&) {
    require_device(device);
    require(std::cmp_equal(pool_named(pool).device, device), "the pool is another device's");
    the<Pools>().current[device] = address_of(pool);
  });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  return api(__func__, [&](Call&) {
    require(properties != nullptr && properties->allocType == cudaMemAllocationTypePinned,
            "its allocType must be cudaMemAllocationTypePinned");
    if (properties->location.type != cudaMemLocationTypeDevice)
      throw Unsupported("the virtual GPU lacks pools of host memory");
    require_device(properties->location.id);
    result_at(pool) = reinterpret_cast<cudaMemPool_t>(the<Pools>().next);
    the<Pools>().live.emplace(the<Pools>().next++,
                              Pool{static_cast<uint32_t>(properties->location.id)});
  });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return api(__func__, [&](Call&) {
    const uint32_t device = pool_named(pool).device;
    require(address_of(pool) != kDefaultPool + device, "the default pool cannot be destroyed");
    the<Pools>().live.erase(address_of(pool));
    uint64_t& current = the<Pools>().current[device];
    if (current == address_of(pool)) current = kDefaultPool + device;
  });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr which, void* value) {
  return move_pool_setting(__func__, pool, which, value, true);
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr which, void* value) {
  return move_pool_setting(__func__, pool, which, value, false);
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* list, size_t count) {
  return api(__func__, [&](Call& call) {
    const uint32_t owner = pool_named(pool).device;
    require(list != nullptr || count == 0, "its list is a null pointer");
    for (const cudaMemAccessDesc& access : std::span(list, count)) {
      require_device(access.location.id);
      // The device knows no pools, and another of the same owner's may still be open.
      if (access.flags == cudaMemAccessFlagsProtNone) continue;
      call.ask(protocol::AllowPeer{static_cast<uint32_t>(access.location.id), owner, true});
    }
  });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t) {
  return api(__func__, [&](Call&) { pool_named(pool); });
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  return api(__func__, [&](Call& call) {
    allocate_in_stream(call, pointer, {bytes, call.stream(stream), 0, pool_named(pool).device});
  });
}

}  // extern "C"
}  // namespace warpgrade::vgpu::host
