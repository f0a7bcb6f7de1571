#pragma once

// What the checker measures on a program's lattices, and what each measurement should be.

#include <kit/params.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <vector>

#include "lattice.h"

namespace ising {

inline const double kCriticalTemperature = 2 / std::log(1 + std::sqrt(2.0));

/// A measurement fails if it is further than this many spreads from the exact value.
constexpr double kAllowedSpreads = 7;

struct Measurement {
  const char* name;
  double value;
  double exact;
  double spread;  ///< the standard deviation of `value` that a right program is assumed to have

  double spreads_off() const { return (value - exact) / spread; }
  bool passes() const { return std::fabs(spreads_off()) <= kAllowedSpreads; }
};

/// Onsager's energy for each spin of an infinite lattice.
inline double exact_energy(double temperature) {
  const double tanh = std::tanh(2 / temperature);
  const double modulus = 2 * tanh / std::cosh(2 / temperature);
  // The complete elliptic integral K is pi / 2 over this arithmetic-geometric mean.
  double mean = 1, lower = std::sqrt(1 - modulus * modulus);
  for (int i = 0; i < 12; ++i) {
    const double product = mean * lower;
    mean = (mean + lower) / 2;
    lower = std::sqrt(product);
  }
  return -(1 + (2 * tanh * tanh - 1) / mean) / tanh;
}

/// Yang's spontaneous magnetisation.
inline double exact_magnetisation(double temperature) {
  if (temperature >= kCriticalTemperature) return 0;
  return std::pow(1 - std::pow(std::sinh(2 / temperature), -4), 0.125);
}

/// The mean of the middle four of eight batch means. Below the critical temperature a large droplet
/// of the other sign now and then lives for several samples. It would give a plain mean a long
/// tail, but here it only moves its own batch out of the middle.
inline double trimmed_mean(const std::vector<double>& series) {
  std::array<double, 8> batches{};
  const size_t length = series.size() / batches.size();
  for (size_t i = 0; i < length * batches.size(); ++i) batches[i / length] += series[i] / length;
  std::sort(batches.begin(), batches.end());
  return (batches[2] + batches[3] + batches[4] + batches[5]) / 4;
}

/// In equilibrium, spins of one colour are independent once the other colour is given, and each
/// opposes neighbours that sum to +-h with chance 1 / (1 + exp(2h / T)). A lattice that is painted
/// to have the right energy and magnetisation does not obey this.
inline Measurement measure_opposing(const char* name, const std::vector<Lattice>& samples,
                                    int field, double temperature) {
  double sites = 0, opposing = 0;
  for (const Lattice& lattice : samples) {
    for (int row = 0; row < lattice.rows; ++row) {
      const Neighbours neighbours(lattice, row);
      for (int column = row % 2; column < lattice.columns; column += 2) {
        const int agreement = lattice.row(row)[column] * neighbours.at(column);
        sites += std::abs(agreement) == field;
        opposing += agreement == -field;
      }
    }
  }
  sites = std::max(sites, 1.0);
  const double chance = 1 / (1 + std::exp(2 * field / temperature));
  constexpr double kAllowanceForCorrelation = 1.15;  // successive samples are not quite independent
  return {name, opposing / sites, chance,
          kAllowanceForCorrelation * std::sqrt(chance * (1 - chance) / sites)};
}

inline std::vector<Measurement> measure_equilibrium(const std::vector<Lattice>& samples,
                                                    const kit::Params& params) {
  std::vector<double> energies, magnetisations;
  for (const Lattice& lattice : samples) {
    int64_t agreement = 0, sum = 0;
    for (int row = 0; row < lattice.rows; ++row) {
      const Neighbours neighbours(lattice, row);
      for (int column = 0; column < lattice.columns; ++column) {
        agreement += lattice.row(row)[column] * neighbours.at(column);
        sum += lattice.row(row)[column];
      }
    }
    energies.push_back(-0.5 * agreement / lattice.spins.size());  // each bond was met twice
    magnetisations.push_back(1.0 * sum / lattice.spins.size());
  }
  const double temperature = params.number("temperature");
  // An ordered lattice keeps the sign that it started with, for far longer than any case runs.
  const double sign = params.number("start") < 0 && temperature < kCriticalTemperature ? -1 : 1;
  return {
      {"the energy for each spin", trimmed_mean(energies), exact_energy(temperature),
       params.number("energy_spread")},
      {"the magnetisation", trimmed_mean(magnetisations), sign * exact_magnetisation(temperature),
       params.number("magnetisation_spread")},
      measure_opposing("the share of spins that oppose a 3 to 1 majority of their neighbours",
                       samples, 2, temperature),
      measure_opposing("the share of spins that oppose four equal neighbours", samples, 4,
                       temperature),
  };
}

/// After a sudden cooling, domains grow at a known pace. So the energy tells how many sweeps were
/// really done, and the overlap that they were done on this start. Both lattices are packed, in
/// rows of `width` full words.
inline std::vector<Measurement> measure_quench(const std::vector<uint32_t>& start,
                                               const std::vector<uint32_t>& end, size_t width,
                                               const kit::Params& params) {
  int64_t broken_bonds = 0, changed = 0;
  for (size_t row = 0; row < end.size(); row += width) {
    const size_t below = (row + width) % end.size();
    for (size_t i = 0; i < width; ++i) {
      const uint32_t word = end[row + i];
      const uint32_t right = word >> 1 | end[i + 1 < width ? row + i + 1 : row] << 31;
      broken_bonds += std::popcount(word ^ right) + std::popcount(word ^ end[below + i]);
      changed += std::popcount(word ^ start[row + i]);
    }
  }
  const double sites = 32.0 * end.size();
  return {
      {"the energy for each spin", 2 * broken_bonds / sites - 2, params.number("energy"),
       params.number("energy_spread")},
      {"the overlap with the starting lattice", 1 - 2 * changed / sites, params.number("overlap"),
       params.number("overlap_spread")},
  };
}

}  // namespace ising
