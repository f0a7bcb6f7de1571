#pragma once

#include "vgpu/device/core/code.h"

namespace warpgrade::vgpu {

/// One remembered access. All zero means none.
struct Stamp {
  uint64_t bits = 0;

  static Stamp of(uint64_t time, SiteId site, uint32_t thread) {
    return {time << 31 | uint64_t{site} << 11 | thread};
  }
  uint64_t time() const { return bits >> 31; }
  SiteId site() const { return (bits >> 11) % kMaxSites; }
  uint32_t thread() const { return bits % 1024; }

  /// A write of the value that another thread had just written, or a rewrite that changed nothing.
  bool is_duplicate() const { return (bits & 1024) != 0; }
  Stamp as_duplicate() const { return {bits | 1024}; }

  /// For the first of a pair of reads or atomics, the same bit: another thread's was not kept.
  bool hides_others() const { return is_duplicate(); }
  Stamp hiding_others() const { return as_duplicate(); }
};

}  // namespace warpgrade::vgpu
