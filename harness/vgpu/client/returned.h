#pragma once

// Remembers what copies brought back from the device, so that the answer can be traced: which of
// its bytes came from kernels, and whether any came from memory that nothing had set.

#include <cstddef>
#include <map>
#include <vector>

#include "vgpu/client/host_memory.h"
#include "vgpu/device/core/finding_log.h"
#include "vgpu/device/core/memory.h"

namespace warpgrade::vgpu::host {

class ReturnedData {
 public:
  /// Call this for each run of bytes copied from `buffer` at `offset` to `host`.
  void add(Range host, const Buffer& buffer, uint64_t offset, bool from_kernels,
           const Place& place);

  /// Reports unset bytes in the answer, and returns how many of its bytes came from kernels.
  uint64_t trace_answer(Range answer, const Place& place, FindingLog& log) const;

  // Unset bytes arrive as zeros, so their values cannot show that the host has since set them to
  // zero itself. The first unset byte of a copy is watched for that.

  std::vector<Range> watched() const;
  /// Returns whether the access was to a watched range.
  bool host_touches(Range range, bool writes);

 private:
  struct Copy {
    Range host;
    uint64_t order = 0;
    std::vector<std::byte> bytes;
    std::vector<bool> unset;  ///< empty if all are set
    bool from_kernels = false;
    bool patched = false;  ///< the host has written to an unset byte, or may have unseen
    BufferDescription buffer;
    Place place;
  };

  struct Watch {
    uint64_t copy = 0;  ///< its key in copies_
    uint64_t unset_byte = 0;
    Range range;
    int accesses_left = 16;  ///< each costs a sanitizer report
  };

  void forget(std::map<uint64_t, Copy>::iterator copy);
  static void report_unset(const Copy& copy, uint64_t first, uint64_t count, const Place& place,
                           FindingLog& log);

  std::map<uint64_t, Copy> copies_;  ///< by host address
  std::vector<Watch> watches_;
  uint64_t next_order_ = 0;
  uint64_t bytes_kept_ = 0;
};

}  // namespace warpgrade::vgpu::host
