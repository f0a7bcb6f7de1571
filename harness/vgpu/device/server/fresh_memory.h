#pragma once

// New managed and pinned memory is unset, but the host's writes to it cannot all be seen: a
// library's, as in `cin >> data[i]`, pass any watch. So a new buffer is filled with a mark, and the
// words that still hold it when the device first needs them are the unset ones.
//
// From then on, or from the start in a large buffer, unset bytes hold zeros, and stay unset only
// until the host next uses the buffer. A watch shows its own code's use. For libraries, the
// contents are checked before each piece of work: the mark in the first word, and zeros in the
// others.

#include <utility>
#include <vector>

#include "vgpu/device/server/allocations.h"

namespace warpgrade::vgpu::server {

class FreshMemory {
 public:
  static constexpr Range kEverywhere{0, UINT64_MAX};

  explicit FreshMemory(const SharedPages& pages) : pages_(pages) {}

  /// `buffer` holds only zeros.
  void add(Buffer& buffer);

  std::vector<Range> watched() const;
  /// The watched buffers that are still filled with marks.
  std::vector<Range> marked() const;
  bool take_change() { return std::exchange(changed_, false); }
  /// The buffer at this address, if a part of it is known to be set and the rest unset.
  const Buffer* partly_set_at(uint64_t address) const;
  /// Call this before the host uses the range.
  void touch(Range range);

  /// Between these, the buffers in the range hold no mark, and their states are true.
  void before_work(Range range);
  void after_work(Range range);

 private:
  void settle_marks(Range range);
  bool host_has_written(const Buffer& buffer) const;
  template <class Predicate>
  void end_where(Range range, Predicate ends);

  const SharedPages& pages_;
  std::vector<Buffer*> buffers_;
  std::vector<Buffer*> marked_;
  bool changed_ = false;
  int watches_left_ = 256;  ///< each costs the program a sanitizer report
  /// A buffer that stays partly unset is read again before every launch.
  mutable int64_t bytes_left_to_read_ = 256 << 20;
};

}  // namespace warpgrade::vgpu::server
