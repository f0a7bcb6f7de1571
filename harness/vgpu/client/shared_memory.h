#pragma once

// The host memory that the device process sees too. Pinned and managed buffers come from arenas
// that are shared from the start, and no address is given out twice. The program's own memory is
// shared by mapping the device's pages in its place.

#include <map>
#include <set>
#include <vector>

#include "vgpu/client/api.h"

namespace warpgrade::vgpu::host {

class SharedMemory {
 public:
  /// Zero-filled, and fenced for the sanitizer.
  Range allocate(Call& call, uint64_t bytes);
  /// Shares memory of the program's own. Unless it `lasts`, the program can end that.
  void lend(Call& call, Range range, bool lasts);
  /// Call this once the device has freed or unregistered the buffer, of whatever kind.
  void release(uint64_t address);

  /// Whether the device has a buffer, live or freed, that holds this address.
  bool holds(uint64_t address) const;
  bool is_registered(uint64_t start) const {
    return lent_.contains(start) && !lent_.at(start).lasts;
  }
  bool overlaps_any(Range range) const;
  bool is_in_arena(uint64_t address) const;

  /// For a child process, which must not write to its parent's variables.
  void unshare_lent_pages();

 private:
  struct Lent {
    Range range;
    bool lasts = false;
  };

  void add_arena(Call& call);
  /// The pages of a range that nothing lent shares.
  Range own_pages(Range range) const;

  std::vector<Range> arenas_;
  uint64_t next_ = 0;
  std::map<uint64_t, Range> blocks_;  ///< by address, freed ones too
  std::set<uint64_t> live_;
  std::map<uint64_t, Lent> lent_;
};

}  // namespace warpgrade::vgpu::host
