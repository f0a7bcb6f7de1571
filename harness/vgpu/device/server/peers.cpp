#include "vgpu/device/server/peers.h"

#include <fmt/core.h>

namespace warpgrade::vgpu::server {
namespace {

/// The device whose own memory holds the buffer. Every device reaches pinned and managed memory.
std::optional<uint32_t> holder_of(const Session& session, const Buffer* buffer) {
  if (buffer == nullptr || buffer->kind != BufferKind::device) return std::nullopt;
  return session.allocations.device_of(*buffer);
}

}  // namespace

CrossingOrder::CrossingOrder(Session& session, Stream& stream,
                             std::initializer_list<const Buffer*> buffers)
    : timeline_(session.timeline), stream_(stream) {
  if (!stream.is_default()) return;
  for (const Buffer* buffer : buffers) {
    const uint32_t holder = holder_of(session, buffer).value_or(stream.device);
    if (holder != stream.device) devices_.insert({holder, stream.device});
  }
  for (const uint32_t device : devices_) timeline_.wait(stream, timeline_.work_on(device));
}

CrossingOrder::~CrossingOrder() {
  for (const uint32_t device : devices_) timeline_.hold_back(device, stream_.clock);
}

void check_peer_access(Session& session, const DeviceWork& work, const LaunchResult& result) {
  // cuBLASXt fetches its operands from wherever they are.
  if (work.title.starts_with("cublasXt")) return;
  const uint32_t user = session.current();
  const Gpu& gpu = session.gpu();
  for (const BufferUse& use : result.buffers) {
    const uint32_t holder = holder_of(session, use.buffer).value_or(user);
    if (holder == user || gpu.peers.contains(holder) || gpu.peer_pools.contains(holder)) continue;
    session.log.add(
        {.kind = Kind::bad_launch,
         .place = work.place,
         .message =
             fmt::format("{} runs on device {} and uses memory of device {}, to which it has "
                         "no peer access",
                         work.title, user, holder),
         .hint = "Memory belongs to the device that was current when it was allocated. Call "
                 "cudaSetDevice first, copy the data over, or use cudaDeviceEnablePeerAccess.",
         .buffer = use.buffer->describe()});
    return session.kernels.set_fault(cudaErrorIllegalAddress);
  }
}

}  // namespace warpgrade::vgpu::server
