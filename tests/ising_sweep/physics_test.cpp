#include <gtest/gtest.h>

#include "ising-sweep/calibration.h"
#include "ising-sweep/supplied/philox.h"
#include "lab/lab.h"

namespace ising {
namespace {

using warpgrade::lab::Case;

const warpgrade::lab::Lab& the_lab() {
  static const auto lab = warpgrade::lab::load_lab(WARPGRADE_SOURCE_DIR "/labs/ising-sweep");
  return lab;
}

/// A case's parameters as the checker gets them.
class Arguments {
 public:
  explicit Arguments(const Case& test) {
    for (const auto& [name, value] : test.params) words_.push_back(name + "=" + value);
    for (std::string& word : words_) pointers_.push_back(word.data());
  }
  kit::Params params() { return {pointers_.data(), pointers_.data() + pointers_.size()}; }

 private:
  std::vector<std::string> words_;
  std::vector<char*> pointers_;
};

TEST(Philox, GivesThePublishedKnownAnswers) {
  const auto words = [](const PhiloxWords& drawn) { return std::to_array(drawn.word); };
  using Words = std::array<uint32_t, 4>;
  EXPECT_EQ(words(philox(0, 0)), (Words{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}));
  EXPECT_EQ(words(philox(0x299f31d0a4093822, 0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344)),
            (Words{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}));
  EXPECT_LT(philox_uniform(UINT32_MAX), 1);
}

TEST(IsingPhysics, ExactValuesHaveTheirKnownLimits) {
  EXPECT_NEAR(exact_energy(kCriticalTemperature + 1e-6), -std::sqrt(2.0), 1e-4);
  EXPECT_NEAR(exact_energy(0.5), -2, 1e-5);
  EXPECT_NEAR(exact_energy(100), -2 * std::tanh(0.01), 1e-5);
  EXPECT_NEAR(exact_magnetisation(0.5), 1, 1e-5);
  EXPECT_EQ(exact_magnetisation(2.27), 0);
}

// These bounds leave more than 6 true deviations before a right program fails.
TEST(IsingPhysics, TheAssumedSpreadsHoldOver200Seeds) {
  for (const Case& test : the_lab().cases) {
    for (const Scatter& scatter : calibrate(Arguments(test).params(), 200)) {
      SCOPED_TRACE(test.name + ": " + scatter.assumed.name);
      EXPECT_LT(scatter.relative_deviation, 1);
      EXPECT_GT(scatter.relative_deviation, 0.7);
      EXPECT_LT(std::fabs(scatter.bias), 0.3);
      EXPECT_LT(scatter.worst, 4.5);
    }
  }
}

// No spin feels anything further than 200 sites away in 100 sweeps, so a small lattice has the same
// means as the timed one, with a spread that is larger by the ratio of their sides.
TEST(IsingPhysics, TheTimedCasesFiguresMatchTheReference) {
  constexpr int kSide = 512, kSeeds = 25;
  Case small = the_lab().speed.front().test;
  const double ratio = std::stod(small.params["rows"]) / kSide;
  small.params["rows"] = small.params["columns"] = std::to_string(kSide);
  for (const Scatter& scatter : calibrate(Arguments(small).params(), kSeeds)) {
    SCOPED_TRACE(scatter.assumed.name);
    EXPECT_LT(std::fabs(scatter.bias) / ratio, 3 / std::sqrt(kSeeds));
    EXPECT_LT(scatter.relative_deviation / ratio, 1.1);
  }
}

std::vector<bool> verdicts(const std::vector<Lattice>& samples, const Case& test) {
  std::vector<bool> passes;
  for (const Measurement& measurement : measure_equilibrium(samples, Arguments(test).params())) {
    passes.push_back(measurement.passes());
  }
  return passes;
}

TEST(IsingPhysics, ATemperatureFivePercentOffFails) {
  const Case& test = the_lab().case_named("cool");
  kit::Random random(1);
  Lattice lattice = random_lattice(48, 96, -0.9, random);
  std::vector<Lattice> samples(64);
  for (Lattice& sample : samples) {
    run_reference(lattice, 2.1, 8, random);
    sample = lattice;
  }
  EXPECT_FALSE(verdicts(samples, test).front());
}

TEST(IsingPhysics, ALatticePaintedToMatchBothFormulasFails) {
  // Unrelated rows, in each of which neighbours agree just often enough for Onsager's energy.
  const double agree = (1 - exact_energy(4)) / 2;
  kit::Random random(1);
  std::vector<Lattice> samples(64);
  for (Lattice& sample : samples) {
    sample = random_lattice(26, 134, 0, random);
    for (int row = 0; row < sample.rows; ++row) {
      int8_t* spins = sample.row(row);
      for (int i = 1; i < sample.columns; ++i) {
        spins[i] = random.fraction() < agree ? spins[i - 1] : -spins[i - 1];
      }
    }
  }
  EXPECT_EQ(verdicts(samples, the_lab().case_named("hot")),
            (std::vector{true, true, false, false}));
}

}  // namespace
}  // namespace ising
