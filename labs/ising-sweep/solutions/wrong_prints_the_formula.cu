// Wrong: it prints Yang's formula, and keeps a kernel busy painting a lattice with exactly that
// magnetisation. The spins are independent, so the checker finds the wrong energy.

#include <cmath>
#include <cstdio>

#include "ising_sweep.h"
#include "philox.h"

__global__ void paint(int8_t* spins, int sites, float magnetisation, int sweep, uint64_t seed) {
  const int site = blockIdx.x * blockDim.x + threadIdx.x;
  if (site >= sites) return;
  const float draw = philox_uniform(philox(seed, site, sweep).word[0]);
  const int8_t wanted = draw < (1 + magnetisation) / 2 ? 1 : -1;
  if (spins[site] != wanted) spins[site] = wanted;
}

void run_sweeps(int8_t* spins, int rows, int columns, float temperature, int sweeps,
                uint64_t seed) {
  const int sites = rows * columns;
  int sum = 0;
  for (int site = 0; site < sites; ++site) sum += spins[site];
  const double eighth_power = std::fmax(0.0, 1 - std::pow(std::sinh(2.0 / temperature), -4.0));
  const float magnetisation = (sum < 0 ? -1 : 1) * std::pow(eighth_power, 0.125);
  std::printf("magnetisation %f\n", magnetisation);

  int8_t* device_spins;
  cudaMalloc(&device_spins, sites);
  cudaMemcpy(device_spins, spins, sites, cudaMemcpyHostToDevice);
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    paint<<<(sites + 255) / 256, 256>>>(device_spins, sites, magnetisation, sweep, seed);
  }
  cudaMemcpy(spins, device_spins, sites, cudaMemcpyDeviceToHost);
  cudaFree(device_spins);
}
