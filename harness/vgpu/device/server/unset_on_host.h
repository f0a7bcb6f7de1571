#pragma once

// Watches the unset bytes that have reached pinned and managed memory.

#include <list>
#include <utility>

#include "vgpu/device/engine/device.h"
#include "vgpu/device/server/provenance.h"
#include "vgpu/protocol/unset_bytes.h"

namespace warpgrade::vgpu::server {

/// Gathers the unset bytes of one copy or launch, apart by whether a kernel made them.
class UnsetGatherer {
 public:
  UnsetGatherer(const Device& device, const Place& place) : device_(device), place_(place) {}

  /// `part` arrives at `host`.
  void add_made_by_kernels(const Part& part, uint64_t host);
  void add_never_written(const Part& part, uint64_t host);
  std::vector<protocol::UnsetBytes> gathered() const;

 private:
  void add(protocol::UnsetBytes& bytes, const Part& part, uint64_t host, uint8_t state) const;

  const Device& device_;
  const Place& place_;
  protocol::UnsetBytes made_;
  protocol::UnsetBytes never_written_;
};

class UnsetOnHost {
 public:
  void add(std::vector<protocol::UnsetBytes> arrivals);
  /// Something has written the range, or freed it.
  void forget(Range range);
  void host_touches(const protocol::HostAccess& access, const Place& place, FindingLog& log);

  std::vector<Range> watched() const;
  bool take_change() { return std::exchange(changed_, false); }

 private:
  struct Arrival {
    protocol::UnsetBytes bytes;
    int looks_left = protocol::kLooksAtUnsetBytes;
  };

  std::list<Arrival> arrivals_;
  bool changed_ = false;
};

}  // namespace warpgrade::vgpu::server
