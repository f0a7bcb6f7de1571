#pragma once

#include <deque>
#include <vector>

#include "vgpu/device/check/packed_stamps.h"
#include "vgpu/device/core/pages.h"

namespace warpgrade::vgpu {

/// The stamps of kPageStamps neighbouring cells: open, packed, or as yet none.
struct StampPage {
  Stamp* open = nullptr;
  PackedStamps packed;
};

/// Opens pages of stamps, and keeps few of them open. No stamp is ever forgotten.
class StampPool {
 public:
  Stamp* open(StampPage& page);
  /// Call this between accesses: it packs the oldest pages, which ends references into them.
  void make_room() {
    ++accesses_;
    if (open_.size() > allowance_) [[unlikely]]
      pack_oldest();
  }
  /// Call this before pages that the pool has opened are destroyed.
  void release(std::span<StampPage> pages);
  /// Every page is gone, and the room is free for the next launch.
  void rewind();

  /// The room that open pages have ever needed at once.
  size_t bytes() const { return slabs_.size() * kSlabPages * kPageStamps * sizeof(Stamp); }

 private:
  static constexpr size_t kSlabPages = 64;
  static constexpr size_t kFirstAllowance = 256;

  void pack_oldest();

  std::vector<Pages> slabs_;
  size_t carved_ = 0;  ///< pages of the slabs that this launch has used
  std::vector<Stamp*> spare_;
  std::deque<StampPage*> open_;  ///< oldest first
  size_t allowance_ = kFirstAllowance;
  uint64_t accesses_ = 0;  ///< these two since the allowance was last reviewed
  uint64_t reopened_ = 0;
};

/// One stamp for each cell of a region, in pages that are made when first written.
class Plane {
 public:
  bool empty() const { return pages_.empty(); }

  Stamp get(uint32_t cell, StampPool& pool) {
    const StampPage& page = pages_[cell / kPageStamps];
    if (page.open != nullptr) return page.open[cell % kPageStamps];
    return page.packed.empty() ? Stamp{} : at(cell, pool);
  }

  /// The plane must have been opened.
  Stamp& at(uint32_t cell, StampPool& pool) {
    StampPage& page = pages_[cell / kPageStamps];
    if (page.open == nullptr) [[unlikely]]
      pool.open(page);
    return page.open[cell % kPageStamps];
  }

  void erase(uint32_t cell, StampPool& pool) {
    if (get(cell, pool).bits != 0) at(cell, pool) = {};
  }

  void open(size_t cells) {
    if (empty()) pages_.resize(cells / kPageStamps + 1);
  }
  /// Each cell becomes 2^`steps` cells, all with its stamp.
  void split(int steps, StampPool& pool);

  /// Not counting open pages, which are the pool's.
  size_t bytes() const;

 private:
  std::vector<StampPage> pages_;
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
  void forget(uint32_t cell, StampPool& pool) {
    first.erase(cell, pool);
    second.erase(cell, pool);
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
