#pragma once

// How the checker's measurements scatter when the CPU reference is run from many seeds.

#include "physics.h"

namespace ising {

struct Scatter {
  Measurement assumed{};
  double mean = 0;
  double deviation = 0;  ///< the standard deviation of one run's value
  // These three are in assumed spreads.
  double bias = 0;
  double relative_deviation = 0;
  double worst = 0;
};

/// What the driver and the checker do with one case, with the reference in the student's place.
inline std::vector<Measurement> measure_reference(const kit::Params& params, uint64_t seed) {
  kit::Random random(seed);
  const double temperature = params.number("temperature");
  Lattice lattice = random_lattice(params.integer("rows"), params.integer("columns"),
                                   params.number("start", 0), random);
  const std::vector<uint32_t> start = packed(lattice);
  run_reference(lattice, temperature, params.integer("warm_up"), random);
  std::vector<Lattice> samples;
  for (int i = 0; i < params.integer("samples"); ++i) {
    run_reference(lattice, temperature, params.integer("sweeps"), random);
    samples.push_back(lattice);
  }
  if (!params.has("overlap")) return measure_equilibrium(samples, params);
  return measure_quench(start, packed(lattice), row_words(lattice.columns), params);
}

inline std::vector<Scatter> calibrate(const kit::Params& params, int seeds) {
  std::vector<std::vector<Measurement>> runs(seeds);
  for (int seed = 0; seed < seeds; ++seed) runs[seed] = measure_reference(params, seed);

  std::vector<Scatter> scatters(runs[0].size());
  for (size_t i = 0; i < scatters.size(); ++i) {
    Scatter& scatter = scatters[i];
    scatter.assumed = runs[0][i];
    for (const auto& run : runs) {
      scatter.mean += run[i].value / seeds;
      scatter.bias += run[i].spreads_off() / seeds;
      scatter.worst = std::max(scatter.worst, std::fabs(run[i].spreads_off()));
    }
    double squares = 0, relative_squares = 0;
    for (const auto& run : runs) {
      squares += std::pow(run[i].value - scatter.mean, 2);
      relative_squares += std::pow(run[i].spreads_off() - scatter.bias, 2);
    }
    scatter.deviation = std::sqrt(squares / (seeds - 1));
    scatter.relative_deviation = std::sqrt(relative_squares / (seeds - 1));
  }
  return scatters;
}

}  // namespace ising
