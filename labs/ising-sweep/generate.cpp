// A case is its settings and a starting lattice. It has no single right answer: see check.cpp.

#include <kit/generator.h>

#include "lattice.h"

namespace {

/// A timed run is too large to start spin by spin, or to simulate whole.
std::vector<uint32_t> timed_start(kit::Generator& generator, int rows, int columns) {
  if (columns % 32 != 0) kit::fail("a quench needs a multiple of 32 columns");
  constexpr int kPatch = 512;
  ising::Lattice patch = ising::random_lattice(kPatch, kPatch, 0, generator.random);
  generator.timed(
      [&] {
        ising::run_reference(patch, generator.number("temperature"), generator.integer("sweeps"),
                             generator.random);
        return patch.spins;
      },
      1.0 * rows * columns / (kPatch * kPatch));

  std::vector<uint32_t> words(rows * ising::row_words(columns));
  for (uint32_t& word : words) word = generator.random.bits();
  return words;
}

}  // namespace

int main(int argc, char** argv) {
  kit::Generator generator(argc, argv);
  const int rows = generator.integer("rows");
  const int columns = generator.integer("columns");
  if (rows % 2 != 0 || columns % 2 != 0) kit::fail("a periodic checkerboard needs even sizes");

  std::string settings;
  for (const char* name : {"rows", "columns", "temperature", "warm_up", "samples", "sweeps"}) {
    settings += name + (" " + generator.text(name)) + "\n";
  }
  generator.input("settings.txt",
                  settings + "seed " + std::to_string(generator.random.bits()) + "\n");

  const std::vector<uint32_t> start =
      generator.has("overlap") ? timed_start(generator, rows, columns)
                               : ising::packed(ising::random_lattice(
                                     rows, columns, generator.number("start"), generator.random));
  generator.input("start.npy", start, {size_t(rows), ising::row_words(columns)});
}
