// The host draws every number that the steps could need, two for each, and the device does the
// rest. Only the first energy is a sum over the lattice.

#include <cmath>
#include <cstdio>
#include <vector>

#include "MT.h"

constexpr int kThreads = 256;

__device__ int site_energy(const int* spins, int site, int rows, int cols) {
  const int row = site / cols, col = site % cols;
  const int right = spins[row * cols + (col + 1) % cols];
  const int below = spins[(row + 1) % rows * cols + col];
  return -spins[site] * (right + below);
}

__global__ void add_energy(const int* spins, int rows, int cols, int* total) {
  const int site = blockIdx.x * kThreads + threadIdx.x;
  int sum = site < rows * cols ? site_energy(spins, site, rows, cols) : 0;
  for (int gap = 16; gap > 0; gap /= 2) sum += __shfl_down_sync(0xffffffff, sum, gap);
  if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}

// Each step depends on the last, so one thread takes them all.
__global__ void run_steps(int* spins, int rows, int cols, int steps, double temperature,
                          const unsigned* draws, int* energies) {
  for (int step = 0; step < steps; ++step) {
    const int site = *draws++ % (rows * cols);
    const int row = site / cols, col = site % cols;
    const int around =
        spins[row * cols + (col + 1) % cols] + spins[row * cols + (col + cols - 1) % cols] +
        spins[(row + 1) % rows * cols + col] + spins[(row + rows - 1) % rows * cols + col];
    const int change = 2 * spins[site] * around;
    const bool accepted = change <= 0 || *draws++ / 4294967295.0 < exp(-change / temperature);
    if (accepted) spins[site] = -spins[site];
    energies[step + 1] = energies[step] + (accepted ? change : 0);
  }
}

template <class T>
T* copy_to_device(const std::vector<T>& values) {
  T* copy;
  cudaMalloc(&copy, values.size() * sizeof(T));
  cudaMemcpy(copy, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  return copy;
}

void write_table(const char* name, const std::vector<int>& values, int cols) {
  FILE* file = fopen(name, "w");
  fprintf(file, "%zu %d\n", values.size() / cols, cols);
  for (size_t i = 0; i < values.size(); ++i) {
    fprintf(file, "%d%c", values[i], (i + 1) % cols == 0 ? '\n' : ' ');
  }
  fclose(file);
}

int main() {
  int rows, cols, steps;
  double temperature;
  unsigned long seed;
  FILE* input = fopen("input.txt", "r");
  if (input == nullptr) return 1;
  if (fscanf(input, "%d %d %d %lf %lu", &rows, &cols, &steps, &temperature, &seed) != 5) return 1;
  fclose(input);

  const int sites = rows * cols;
  init_genrand(seed);
  std::vector<int> spins(sites);
  for (int& spin : spins) spin = genrand_int32() % 2 == 1 ? 1 : -1;
  std::vector<unsigned> draws(2 * steps);
  for (unsigned& draw : draws) draw = genrand_int32();
  std::vector<int> energies(steps + 1);

  int* device_spins = copy_to_device(spins);
  int* device_energies = copy_to_device(energies);
  unsigned* device_draws = copy_to_device(draws);
  add_energy<<<(sites + kThreads - 1) / kThreads, kThreads>>>(device_spins, rows, cols,
                                                              device_energies);
  run_steps<<<1, 1>>>(device_spins, rows, cols, steps, temperature, device_draws, device_energies);

  cudaMemcpy(energies.data(), device_energies, energies.size() * sizeof(int),
             cudaMemcpyDeviceToHost);
  cudaMemcpy(spins.data(), device_spins, sites * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(device_draws);
  cudaFree(device_energies);
  cudaFree(device_spins);
  write_table("energy.raw", energies, 1);
  write_table("lattice.raw", spins, cols);
}
