#pragma once

// Lattices on the CPU, and the reference simulation. It shares no code with any CUDA solution, and
// not even the random generator.

#include <kit/random.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace ising {

struct Lattice {
  int rows = 0;
  int columns = 0;
  std::vector<int8_t> spins;

  int8_t* row(int index) { return &spins[size_t(index % rows) * columns]; }
  const int8_t* row(int index) const { return &spins[size_t(index % rows) * columns]; }
  bool operator==(const Lattice&) const = default;
};

/// The sum of the four neighbours of each spin in one row.
class Neighbours {
 public:
  Neighbours(const Lattice& lattice, int row)
      : up_(lattice.row(row + lattice.rows - 1)),
        middle_(lattice.row(row)),
        down_(lattice.row(row + 1)),
        last_(lattice.columns - 1) {}

  int at(int column) const {
    return up_[column] + down_[column] + middle_[column == 0 ? last_ : column - 1] +
           middle_[column == last_ ? 0 : column + 1];
  }

 private:
  const int8_t *up_, *middle_, *down_;
  int last_;
};

/// Independent spins whose mean is `magnetisation`.
inline Lattice random_lattice(int rows, int columns, double magnetisation, kit::Random& random) {
  Lattice lattice{rows, columns, std::vector<int8_t>(size_t(rows) * columns)};
  for (int8_t& spin : lattice.spins) spin = random.fraction() < (1 + magnetisation) / 2 ? 1 : -1;
  return lattice;
}

inline void run_reference(Lattice& lattice, double temperature, int sweeps, kit::Random& shared) {
  kit::Random random(shared.bits());  // a local one can stay in a register
  uint64_t chances[9];                // in units of 2^-32, by 4 + spin * neighbours
  for (int i = 0; i < 9; ++i)
    chances[i] = std::fmin(1, std::exp(-2 * (i - 4) / temperature)) * 0x1p32;
  for (int half = 0; half < 2 * sweeps; ++half) {
    for (int row = 0; row < lattice.rows; ++row) {
      const Neighbours neighbours(lattice, row);
      int8_t* spins = lattice.row(row);
      for (int column = (row + half) % 2, end = lattice.columns; column < end; column += 2) {
        const bool flip = random.bits() >> 32 < chances[4 + spins[column] * neighbours.at(column)];
        spins[column] *= 1 - 2 * flip;
      }
    }
  }
}

// In files, a word holds 32 spins of a row, lowest bit first, and a set bit is spin -1.

inline size_t row_words(int columns) { return (columns + 31) / 32; }

inline std::vector<uint32_t> packed(const Lattice& lattice) {
  std::vector<uint32_t> words(lattice.rows * row_words(lattice.columns));
  for (int row = 0; row < lattice.rows; ++row) {
    for (int column = 0; column < lattice.columns; ++column) {
      const uint32_t down = lattice.row(row)[column] < 0;
      words[row * row_words(lattice.columns) + column / 32] |= down << (column % 32);
    }
  }
  return words;
}

inline Lattice unpacked(const uint32_t* words, int rows, int columns) {
  Lattice lattice{rows, columns, {}};
  for (int row = 0; row < rows; ++row, words += row_words(columns)) {
    for (int column = 0; column < columns; ++column) {
      lattice.spins.push_back(words[column / 32] >> (column % 32) & 1 ? -1 : 1);
    }
  }
  return lattice;
}

}  // namespace ising
