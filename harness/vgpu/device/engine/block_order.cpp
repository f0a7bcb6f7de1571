#include "vgpu/device/engine/block_order.h"

namespace warpgrade::vgpu {

uint64_t BlockOrder::take_next() {
  while (!ahead_.empty() && ahead_.erase(next_) != 0) ++next_;
  return next_++;
}

std::vector<uint64_t> BlockOrder::rim() const {
  const auto stops = [&](int axis) {
    return std::array<uint64_t, 3>{grid_[axis] - 1, 0, grid_[axis] / 2};
  };
  std::vector<uint64_t> numbers;
  for (const uint64_t z : stops(2)) {
    for (const uint64_t y : stops(1)) {
      for (const uint64_t x : stops(0)) numbers.push_back((z * grid_[1] + y) * grid_[0] + x);
    }
  }
  return numbers;
}

uint64_t BlockOrder::spread(uint64_t index) const {
  __extension__ using Product = unsigned __int128;
  constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  return Product{(index + 1) * kGoldenRatio} * total_ >> 64;
}

}  // namespace warpgrade::vgpu
