#include "vgpu/device/check/shadow.h"

namespace warpgrade::vgpu {

Stamp* StampPool::take() {
  if (taken_ == slabs_.size() * kSlabPages)
    slabs_.emplace_back(kSlabPages * kPageStamps * sizeof(Stamp));
  const size_t page = taken_++;
  return slabs_[page / kSlabPages].data<Stamp>() + page % kSlabPages * kPageStamps;
}

void StampPool::wipe() {
  slabs_.clear();
  taken_ = 0;
}

void Plane::split(int steps, StampPool& pool) {
  Plane finer;
  finer.pages_.resize(pages_.size() << steps);
  for (size_t page = 0; page < pages_.size(); ++page) {
    if (pages_[page] == nullptr) continue;
    const size_t first = page * StampPool::kPageStamps << steps;
    for (size_t cell = first; cell < first + (StampPool::kPageStamps << steps); ++cell) {
      finer.at(cell, pool) = get(cell >> steps);
    }
  }
  *this = std::move(finer);
}

void Shadow::prepare(Action action, uint32_t size, StampPool& pool) {
  if (const int steps = cell_shift - std::countr_zero(size); steps > 0) {
    for (Plane* plane : {&writes, &reads.first, &reads.second, &atomics.first, &atomics.second}) {
      plane->split(steps, pool);
    }
    cell_shift -= steps;
    reads.settled.clear();
    atomics.settled.clear();
  }
  const size_t cells = bytes >> cell_shift;
  if (action == Action::store) {
    if (writes.empty()) writes.open(cells);
    return;
  }
  PlanePair& pair = action == Action::load ? reads : atomics;
  if (!pair.settled.empty()) return;
  pair.settled.resize(cells / 64 + 1);
  pair.first.open(cells);
  pair.second.open(cells);
}

}  // namespace warpgrade::vgpu
