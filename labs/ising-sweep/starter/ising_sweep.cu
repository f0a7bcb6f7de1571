#include <cstdio>
#include <cstdlib>

#include "ising_sweep.h"
#include "philox.h"

static void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
  std::exit(1);
}

// TODO: write a kernel that updates every spin of one colour. A random number from 0 to 1 for one
// site in one sweep is philox_uniform(philox(seed, site, sweep).word[0]).

void run_sweeps(int8_t* spins, int rows, int columns, float temperature, int sweeps,
                uint64_t seed) {
  const size_t bytes = size_t(rows) * columns;
  int8_t* device_spins;
  check(cudaMalloc(&device_spins, bytes));

  // TODO: copy the lattice to the device.

  // TODO: for each sweep, launch the kernel for one colour and then for the other.

  // TODO: copy the lattice back.

  check(cudaFree(device_spins));
}
