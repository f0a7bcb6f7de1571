#pragma once

// The memory that the program and the device both see: one sparse file, in which a page's offset
// is its address in the program. It cannot shrink, so nothing that the program does to it can make
// the device's views fault.

#include <cstddef>
#include <vector>

#include "vgpu/protocol/range.h"

namespace warpgrade::vgpu::server {

class SharedPages {
 public:
  SharedPages() = default;
  ~SharedPages();
  SharedPages(const SharedPages&) = delete;
  SharedPages& operator=(const SharedPages&) = delete;

  /// Returns the file, or throws a Refusal if there is no room for one more view.
  int share(Range pages, bool holds_only_buffers);
  bool empty() const { return views_.empty(); }

  /// Our view of a range. Null unless all of it is shared.
  std::byte* view_of(Range range) const;
  bool holds_only_buffers(uint64_t address) const;

  /// The parts of a range that someone may have written: the rest holds zeros.
  std::vector<Range> used_parts(Range range) const;
  /// Gives the whole pages of a range back to the machine.
  void discard(Range range) const;

 private:
  struct View {
    Range pages;
    std::byte* bytes;
    bool holds_only_buffers;
  };

  int file_ = -1;
  std::vector<View> views_;
  uint64_t bytes_viewed_ = 0;
};

}  // namespace warpgrade::vgpu::server
