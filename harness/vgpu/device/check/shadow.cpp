#include "vgpu/device/check/shadow.h"

#include <algorithm>
#include <utility>

namespace warpgrade::vgpu {
namespace {

std::span<Stamp, kPageStamps> whole_page(Stamp* first) {
  return std::span<Stamp, kPageStamps>(first, kPageStamps);
}

}  // namespace

[[gnu::noinline]] Stamp* StampPool::open(StampPage& page) {
  if (spare_.empty()) {
    if (carved_ == slabs_.size() * kSlabPages)
      slabs_.emplace_back(kSlabPages * kPageStamps * sizeof(Stamp));
    spare_.push_back(slabs_[carved_ / kSlabPages].data<Stamp>() +
                     carved_ % kSlabPages * kPageStamps);
    ++carved_;
  }
  page.open = spare_.back();
  spare_.pop_back();
  open_.push_back(&page);
  if (page.packed.empty()) {
    std::fill_n(page.open, kPageStamps, Stamp{});
  } else {
    page.packed.unpack(whole_page(page.open));
    page.packed = {};
    ++reopened_;
  }
  return page.open;
}

[[gnu::noinline]] void StampPool::pack_oldest() {
  // Scattered accesses would unpack a page for each lane, so they get room instead.
  if (reopened_ >= kFirstAllowance) {
    if (reopened_ * 2 > accesses_) allowance_ += allowance_ / 2;
    reopened_ = accesses_ = 0;
  }
  for (; open_.size() > allowance_; open_.pop_front()) {
    StampPage& page = *open_.front();
    page.packed = PackedStamps(whole_page(page.open));
    spare_.push_back(std::exchange(page.open, nullptr));
  }
}

void StampPool::release(std::span<StampPage> pages) {
  for (StampPage& page : pages) {
    if (page.open != nullptr) spare_.push_back(std::exchange(page.open, nullptr));
  }
  std::erase_if(open_, [](const StampPage* page) { return page->open == nullptr; });
}

void StampPool::rewind() {
  carved_ = 0;
  spare_.clear();
  open_.clear();
  allowance_ = kFirstAllowance;
  reopened_ = accesses_ = 0;
}

void Plane::split(int steps, StampPool& pool) {
  std::vector<StampPage> finer(pages_.size() << steps);
  std::array<Stamp, kPageStamps> unpacked;
  std::array<Stamp, kPageStamps> part;
  for (size_t index = 0; index < finer.size(); ++index) {
    const StampPage& page = pages_[index >> steps];
    if (page.open == nullptr && page.packed.empty()) continue;
    if (page.open == nullptr) page.packed.unpack(unpacked);
    const Stamp* stamps = page.open != nullptr ? page.open : unpacked.data();
    for (size_t cell = 0; cell < kPageStamps; ++cell)
      part[cell] = stamps[((index * kPageStamps + cell) >> steps) % kPageStamps];
    finer[index].packed = PackedStamps(part);
  }
  pool.release(pages_);
  pages_ = std::move(finer);
}

size_t Plane::bytes() const {
  size_t total = pages_.size() * sizeof(StampPage);
  for (const StampPage& page : pages_) total += page.packed.size();
  return total;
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
    writes.open(cells);
    return;
  }
  PlanePair& pair = action == Action::load ? reads : atomics;
  if (!pair.settled.empty()) return;
  pair.settled.resize(cells / 64 + 1);
  pair.first.open(cells);
  pair.second.open(cells);
}

}  // namespace warpgrade::vgpu
