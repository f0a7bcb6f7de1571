// Memory pools. Nothing is kept for reuse here, so a pool is only its settings.

#include <cstring>
#include <map>

#include "base/error.h"
#include "vgpu/client/api.h"

namespace warpgrade::vgpu::host {
namespace {

constexpr uint64_t kDefaultPool = 0x8000;

struct Pools {
  /// By cudaMemPoolAttr.
  using Settings = std::array<uint64_t, cudaMemPoolAttrReleaseThreshold + 1>;
  static constexpr Settings kFresh{0, 1, 1, 1, 0};

  std::map<uint64_t, Settings> live{{kDefaultPool, kFresh}};
  uint64_t current = kDefaultPool;
  uint64_t next = kDefaultPool + 1;
};

Pools::Settings& pool_named(cudaMemPool_t pool) {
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
    void* setting = &pool_named(pool)[which];
    std::memcpy(sets ? setting : value, sets ? value : setting,
                which == cudaMemPoolAttrReleaseThreshold ? sizeof(uint64_t) : sizeof(int));
  });
}

}  // namespace

extern "C" {

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return api(__func__, [&](Call&) {
    require_device(device);
    result_at(pool) = reinterpret_cast<cudaMemPool_t>(kDefaultPool);
  });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  return api(__func__, [&](Call&) {
    require_device(device);
    result_at(pool) = reinterpret_cast<cudaMemPool_t>(the<Pools>().current);
  });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return api(__func__, [&](Call&) {
    require_device(device);
    pool_named(pool);
    the<Pools>().current = address_of(pool);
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
    the<Pools>().live.emplace(the<Pools>().next++, Pools::kFresh);
  });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return api(__func__, [&](Call&) {
    pool_named(pool);
    require(address_of(pool) != kDefaultPool, "the default pool cannot be destroyed");
    the<Pools>().live.erase(address_of(pool));
    if (the<Pools>().current == address_of(pool)) the<Pools>().current = kDefaultPool;
  });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr which, void* value) {
  return move_pool_setting(__func__, pool, which, value, true);
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr which, void* value) {
  return move_pool_setting(__func__, pool, which, value, false);
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t) {
  return api(__func__, [&](Call&) { pool_named(pool); });
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  const cudaError_t error = api(__func__, [&](Call&) { pool_named(pool); });
  return error != cudaSuccess ? error : cudaMallocAsync(pointer, bytes, stream);
}

}  // extern "C"
}  // namespace warpgrade::vgpu::host
