#pragma once

// New managed memory is unset, but the host's writes to it cannot all be seen. So it counts as
// unset only during the first launch after its allocation, and only if nothing has used it by then.
// A watch shows the uses by the program's own code. Libraries pass the watch unseen, as in
// `cin >> data[i]`, so the contents are checked too: a mark at the start, and zeros after it.

#include <vector>

#include "vgpu/client/host_memory.h"
#include "vgpu/device/core/memory.h"

namespace warpgrade::vgpu::host {

class FreshMemory {
 public:
  /// `buffer` holds only zeros.
  void add(Buffer& buffer);

  std::vector<Range> watched() const;
  /// Call this before the host or a CUDA call uses the range. Returns whether it was watched.
  bool touch(Range range);

  /// While it lives, the buffers that nothing has used are unset. None is fresh afterwards.
  class DuringLaunch {
   public:
    explicit DuringLaunch(FreshMemory& fresh);
    ~DuringLaunch();
    DuringLaunch(const DuringLaunch&) = delete;
    DuringLaunch& operator=(const DuringLaunch&) = delete;

   private:
    std::vector<Buffer*> unset_;
  };

 private:
  std::vector<Buffer*> buffers_;
  int watches_left_ = 64;  ///< each costs a sanitizer report
};

}  // namespace warpgrade::vgpu::host
