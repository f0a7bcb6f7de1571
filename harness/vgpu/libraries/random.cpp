// cuRAND deals its results out from many subsequences in turn. The orders here were found by
// comparing with the library's own output.

#include <warpgrade/random_numbers.h>

#include <algorithm>

#include "vgpu/device/core/xorwow.h"
#include "vgpu/libraries/operations.h"

namespace warpgrade::vgpu::libraries {
namespace {

/// How far the subsequence that has this turn has got by then.
uint64_t steps_before(const RandomDraw& draw, uint64_t turn) {
  const uint64_t count = draw.sequences();
  const auto own_turns = [&](uint64_t end) {
    return (std::min(end, turn) + count - 1 - turn % count) / count;
  };
  uint64_t steps = turn / count + draw.earlier_steps;
  for (const RandomDraw::Stretch& each : draw.stretches)
    steps += each.extra_steps * (own_turns(each.end) - own_turns(each.begin));
  return steps;
}

/// A unit is one value, or a pair of normal ones, with the integers that it is made from.
struct Recipe {
  const RandomDraw& draw;
  bool is_double;

  bool is_paired() const {
    return draw.distribution == Distribution::normal ||
           draw.distribution == Distribution::log_normal;
  }
  int values() const { return is_paired() ? 2 : 1; }
  int integers() const { return values() * (is_double ? 2 : 1); }

  double2 cook(const unsigned* bits) const {
    if (draw.distribution == Distribution::bits) return {static_cast<double>(bits[0]), 0};
    if (draw.distribution == Distribution::poisson)
      return {static_cast<double>(__wg_poisson(bits[0], draw.mean)), 0};
    if (!is_paired())
      return {is_double ? __wg_uniform_double(bits[0], bits[1]) : __wg_uniform(bits[0]), 0};
    const float2 single = __wg_normals(bits[0], bits[1]);
    const double2 pair = is_double ? __wg_normal_doubles({bits[0], bits[1], bits[2], bits[3]})
                                   : double2{single.x, single.y};
    const auto shaped = [&](double normal) {
      const double value = draw.mean + draw.spread * normal;
      return draw.distribution == Distribution::normal ? value : std::exp(value);
    };
    return {shaped(pair.x), shaped(pair.y)};
  }
};

struct Xorwow {
  unsigned v[5];
  unsigned counter;

  void skip(uint64_t count, uint32_t stride_bits) {
    auto registers = std::to_array(v);
    skip_xorwow(registers, count, stride_bits);
    std::ranges::copy(registers, v);
    if (stride_bits == 0) counter += __wg_weyl_step * static_cast<unsigned>(count);
  }
};

void fill_with_xorwow(std::vector<double>& values, const Recipe& recipe) {
  const uint64_t units = values.size() / recipe.values();
  for (uint64_t first = 0; first < std::min(units, recipe.draw.sequences()); ++first) {
    const uint64_t position = recipe.draw.offset + first;
    Xorwow state{};
    __wg_seed_xorwow(recipe.draw.seed, state.v, state.counter);
    state.skip(position % recipe.draw.sequences(), 67);
    state.skip(steps_before(recipe.draw, position), 0);
    for (uint64_t unit = first; unit < units; unit += recipe.draw.sequences()) {
      std::array<unsigned, 4> bits{};
      for (int i = 0; i < recipe.integers(); ++i)
        bits[i] = __wg_step_xorwow(state.v, state.counter);
      const double2 made = recipe.cook(bits.data());
      values[unit * recipe.values()] = made.x;
      if (recipe.is_paired()) values[unit * 2 + 1] = made.y;
    }
  }
}

void fill_with_philox(std::vector<double>& values, const Recipe& recipe) {
  const uint2 key{static_cast<unsigned>(recipe.draw.seed),
                  static_cast<unsigned>(recipe.draw.seed >> 32)};
  const uint64_t blocks = recipe.is_double ? 2 : 1;
  std::array<unsigned, 8> bits{};
  for (uint64_t i = 0; i < values.size(); ++i) {
    const uint64_t position = recipe.draw.offset + i;
    for (uint64_t block = 0; block < blocks && (i == 0 || position % 4 == 0); ++block) {
      const uint64_t count = steps_before(recipe.draw, position / 4) + block;
      const uint4 four =
          __wg_philox({static_cast<unsigned>(count), static_cast<unsigned>(count >> 32),
                       static_cast<unsigned>(position / 4 % recipe.draw.sequences()), 0},
                      key);
      std::ranges::copy(std::array{four.x, four.y, four.z, four.w}, &bits[4 * block]);
    }
    const double2 made = recipe.cook(&bits[position % 4 / recipe.values() * recipe.integers()]);
    values[i] = position % recipe.values() == 0 ? made.x : made.y;
  }
}

}  // namespace

void generate(const Request& request, Operands& operands) {
  Dense numbers(request.d.rows, 1, false);
  const Recipe recipe{request.random, request.d.type == Element::f64};
  (request.random.is_philox != 0 ? fill_with_philox : fill_with_xorwow)(numbers.real, recipe);
  operands.store(request.d, numbers);
}

}  // namespace warpgrade::vgpu::libraries
