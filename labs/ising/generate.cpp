// Parameters: rows, cols, steps and temperature. The reference draws from the standard library's
// Mersenne Twister, so it shares no code with the supplied MT.h.

#include <kit/generator.h>

#include <cmath>
#include <random>

namespace {

struct Setup {
  int64_t rows, cols, steps;
  double temperature;
};

struct Chain {
  std::vector<int8_t> spins;
  std::vector<int32_t> energies;
  /// Whether a draw came so near its threshold that float arithmetic might decide otherwise.
  bool close_call = false;
};

Chain reference(const Setup& setup, uint32_t seed) {
  std::mt19937 draw(seed);
  Chain chain;
  chain.spins.resize(setup.rows * setup.cols);
  for (int8_t& spin : chain.spins) spin = draw() % 2 == 1 ? 1 : -1;
  const auto at = [&](int64_t row, int64_t col) -> int8_t& {
    return chain
        .spins[(row + setup.rows) % setup.rows * setup.cols + (col + setup.cols) % setup.cols];
  };

  int32_t energy = 0;
  for (int64_t row = 0; row < setup.rows; ++row) {
    for (int64_t col = 0; col < setup.cols; ++col) {
      energy -= at(row, col) * (at(row, col + 1) + at(row + 1, col));
    }
  }
  chain.energies.push_back(energy);

  for (int64_t step = 0; step < setup.steps; ++step) {
    const auto site = static_cast<int64_t>(draw() % chain.spins.size());
    const int64_t row = site / setup.cols;
    const int64_t col = site % setup.cols;
    const int change = 2 * at(row, col) *
                       (at(row - 1, col) + at(row + 1, col) + at(row, col - 1) + at(row, col + 1));
    bool accepted = change <= 0;
    if (!accepted) {
      const long double chance = static_cast<long double>(draw()) / 4294967295.0L;
      const long double threshold = std::exp(-change / static_cast<long double>(setup.temperature));
      accepted = chance < threshold;
      chain.close_call |= std::fabs(chance - threshold) < 1e-4L * threshold;
    }
    if (accepted) {
      at(row, col) = static_cast<int8_t>(-at(row, col));
      energy += change;
    }
    chain.energies.push_back(energy);
  }
  return chain;
}

}  // namespace

int main(int argc, char** argv) {
  kit::Generator gen(argc, argv);
  const Setup setup{gen.integer("rows"), gen.integer("cols"), gen.integer("steps"),
                    gen.number("temperature")};
  if (setup.rows < 3 || setup.cols < 3) kit::fail("each side needs at least 3 sites");

  for (int attempt = 0; attempt < 1000; ++attempt) {
    const auto seed = static_cast<uint32_t>(gen.random.between(1, 1'000'000'000));
    const Chain chain = gen.timed([&] { return reference(setup, seed); });
    if (chain.close_call) continue;
    gen.input("input.txt", gen.text("rows") + " " + gen.text("cols") + " " + gen.text("steps") +
                               " " + gen.text("temperature") + " " + std::to_string(seed) + "\n");
    gen.expected("energy.raw", chain.energies);
    gen.expected("lattice.raw", chain.spins,
                 {static_cast<size_t>(setup.rows), static_cast<size_t>(setup.cols)});
    return 0;
  }
  kit::fail("every seed had a draw too near its threshold; use fewer steps");
}
