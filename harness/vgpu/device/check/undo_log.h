#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <vector>

#include "vgpu/device/core/observer.h"

namespace warpgrade::vgpu {

/// What global memory held before blocks began to run side by side. Threads share one.
class UndoLog {
 public:
  static constexpr uint32_t kPageBytes = 1 << 14;

  /// A page's old bytes or states. If they were all alike, as they mostly are, only one is kept.
  using Copy = std::vector<uint8_t>;

  struct Page {
    std::atomic<bool> has_states = false;
    std::atomic<bool> has_bytes = false;
    Copy states;
    Copy bytes;
  };

  /// The pointer lasts as long as the log.
  Page* pages_of(Buffer& buffer);

  /// Call this before the access changes any state or byte.
  void save(Page* pages, const Access& access);

  // Only once the threads have ended:
  void restore();
  uint64_t input_bytes_read_since() const;

 private:
  void save_page(Page& page, const Buffer& buffer, uint64_t start, bool with_bytes);

  std::mutex mutex_;
  std::map<Buffer*, std::vector<Page>> buffers_;
};

}  // namespace warpgrade::vgpu
