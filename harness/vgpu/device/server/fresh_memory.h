#pragma once

// New managed memory is unset, but the host's writes to it cannot all be seen. So its unset bytes
// stay so only until the host first uses the buffer. A watch shows the uses by the program's own
// code. Libraries pass the watch unseen, as in `cin >> data[i]`, so the contents are checked before
// each launch too: a mark at the start, and zeros in every other unset byte.

#include <utility>
#include <vector>

#include "vgpu/device/server/allocations.h"

namespace warpgrade::vgpu::server {

class FreshMemory {
 public:
  explicit FreshMemory(const SharedPages& pages) : pages_(pages) {}

  /// `buffer` holds only zeros.
  void add(Buffer& buffer);

  std::vector<Range> watched() const;
  bool take_change() { return std::exchange(changed_, false); }
  /// The buffer at this address, if kernels have written a part of it and the host none.
  const Buffer* partly_computed_at(uint64_t address) const;
  /// Call this before the host or a CUDA call uses the range.
  void touch(Range range);

  void before_launch();
  void after_launch();

 private:
  bool host_has_written(const Buffer& buffer) const;
  template <class Predicate>
  void end_where(Predicate ends);

  const SharedPages& pages_;
  std::vector<Buffer*> buffers_;
  bool changed_ = false;
  int watches_left_ = 256;  ///< each costs the program a sanitizer report
};

}  // namespace warpgrade::vgpu::server
