#include "vgpu/protocol/transfers.h"

namespace warpgrade::vgpu::protocol {
namespace {

uint64_t at_most_64_bits(__uint128_t number) { return number > UINT64_MAX ? UINT64_MAX : number; }

uint64_t product(uint64_t a, uint64_t b) { return at_most_64_bits(__uint128_t{a} * b); }

uint64_t row_start(const Layout& layout, uint64_t y, uint64_t z) {
  return at_most_64_bits(__uint128_t{layout.start} + product(y, layout.pitch) +
                         product(z, layout.slice_pitch));
}

}  // namespace

uint64_t Box::volume() const { return product(product(width, height), depth); }

Range Layout::span(const Box& box) const {
  const uint64_t last_row = row_start(*this, box.height - 1, box.depth - 1);
  return {start, at_most_64_bits(__uint128_t{last_row} + box.width)};
}

Range Layout::row(const Box& box, uint64_t index) const {
  const uint64_t begin = row_start(*this, index % box.height, index / box.height);
  return {begin, begin + (begin >= valid_end ? 0 : std::min(box.width, valid_end - begin))};
}

}  // namespace warpgrade::vgpu::protocol
