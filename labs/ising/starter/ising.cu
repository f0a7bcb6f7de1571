#include <cmath>
#include <cstdio>
#include <vector>

#include "MT.h"

// TODO: a kernel that computes the lattice's energy.

void write_results(const std::vector<int>& energies, const std::vector<int>& spins, int cols) {
  FILE* file = fopen("energy.raw", "w");
  fprintf(file, "%zu\n", energies.size());
  for (int energy : energies) fprintf(file, "%d\n", energy);
  fclose(file);

  file = fopen("lattice.raw", "w");
  fprintf(file, "%zu %d\n", spins.size() / cols, cols);
  for (size_t i = 0; i < spins.size(); ++i) {
    fprintf(file, "%d%c", spins[i], (i + 1) % cols == 0 ? '\n' : ' ');
  }
  fclose(file);
}

int main() {
  int rows = 0, cols = 0, steps = 0;
  double temperature = 0;
  unsigned long seed = 0;
  FILE* input = fopen("input.txt", "r");
  if (input == nullptr ||
      fscanf(input, "%d %d %d %lf %lu", &rows, &cols, &steps, &temperature, &seed) != 5) {
    fprintf(stderr, "input.txt must hold: rows cols steps temperature seed\n");
    return 1;
  }
  fclose(input);

  init_genrand(seed);
  std::vector<int> spins(rows * cols);
  for (int& spin : spins) spin = genrand_int32() % 2 == 1 ? 1 : -1;
  std::vector<int> energies(steps + 1);

  // TODO: copy the spins to the device, and put their energy in energies[0].
  // TODO: run the steps, recording the energy after each. Leave the final lattice in spins.

  write_results(energies, spins, cols);
  return 0;
}
