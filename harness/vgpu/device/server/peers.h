#pragma once

// Work that crosses from one device to another.

#include <initializer_list>
#include <set>

#include "vgpu/device/server/device_work.h"

namespace warpgrade::vgpu::server {

/// While it lives, work in a default stream on another device's memory follows all earlier work of
/// the devices concerned, and all their later work will follow it.
class CrossingOrder {
 public:
  /// A buffer may be null.
  CrossingOrder(Session& session, Stream& stream, std::initializer_list<const Buffer*> buffers);
  ~CrossingOrder();
  CrossingOrder(const CrossingOrder&) = delete;
  CrossingOrder& operator=(const CrossingOrder&) = delete;

 private:
  Timeline& timeline_;
  Stream& stream_;
  std::set<uint32_t> devices_;
};

/// It is a fault for work to have used another device's memory without peer access.
void check_peer_access(Session& session, const DeviceWork& work, const LaunchResult& result);

}  // namespace warpgrade::vgpu::server
