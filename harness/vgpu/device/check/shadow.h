#pragma once

#include <array>
#include <vector>

#include "vgpu/device/check/sync_order.h"
#include "vgpu/device/core/pages.h"

namespace warpgrade::vgpu {

/// Hands out pages of stamps. A page may come back holding stamps, which are harmless once they are
/// from an earlier launch.
class StampPool {
 public:
  static constexpr size_t kPageStamps = 256;

  Stamp* take();
  size_t bytes_taken() const { return taken_ * kPageStamps * sizeof(Stamp); }
  /// Every page is free again, for the next launch.
  void rewind() { taken_ = 0; }
  /// Every page is free again, and empty.
  void wipe();

 private:
  static constexpr size_t kSlabPages = 128;

  std::vector<Pages> slabs_;
  size_t taken_ = 0;
};

/// One stamp for each cell of a region, in pages that are made when first written.
class Plane {
 public:
  bool empty() const { return pages_.empty(); }

  Stamp get(uint32_t cell) const {
    const Stamp* page = pages_[cell / StampPool::kPageStamps];
    return page == nullptr ? Stamp{} : page[cell % StampPool::kPageStamps];
  }

  /// The plane must have been opened.
  Stamp& at(uint32_t cell, StampPool& pool) {
    Stamp*& page = pages_[cell / StampPool::kPageStamps];
    if (page == nullptr) [[unlikely]]
      page = pool.take();
    return page[cell % StampPool::kPageStamps];
  }

  void erase(uint32_t cell) {
    if (Stamp* page = pages_[cell / StampPool::kPageStamps])
      page[cell % StampPool::kPageStamps] = {};
  }

  void open(size_t cells) { pages_.resize(cells / StampPool::kPageStamps + 1); }
  /// Each cell becomes 2^`steps` cells, all with its stamp.
  void split(int steps, StampPool& pool);

 private:
  std::vector<Stamp*> pages_;
};

/// Accesses that do not conflict with each other, such as reads. Two are kept for each cell, so
/// that whichever thread writes next, one of them is another thread's.
struct PlanePair {
  Plane first;
  Plane second;
  /// A bit for each cell whose `first` can no longer change. An input that every block reads then
  /// costs a look at this, which stays in cache, instead of at the stamps, which do not.
  std::vector<uint64_t> settled;

  bool is_settled(uint32_t cell) const { return ((settled[cell / 64] >> (cell % 64)) & 1) != 0; }
  void forget(uint32_t cell) {
    first.erase(cell);
    second.erase(cell);
    settled[cell / 64] &= ~(uint64_t{1} << (cell % 64));
  }
  void settle(uint32_t cell) { settled[cell / 64] |= uint64_t{1} << (cell % 64); }
};

/// The latest accesses to one buffer or shared array. A cell is 4 bytes until something narrower is
/// accessed.
struct Shadow {
  uint32_t bytes = 0;
  int cell_shift = 2;
  Plane writes;
  PlanePair reads;
  PlanePair atomics;
  bool has_block_scoped_atomics = false;  ///< without any, atomics need not be compared

  /// Makes the cells no wider than `size`, and opens the planes that `action` is recorded in.
  void prepare(Action action, uint32_t size, StampPool& pool);
};

}  // namespace warpgrade::vgpu
