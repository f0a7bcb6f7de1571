// Wrong: each site adds all four of its bonds, so every bond counts twice.

#include <cmath>
#include <cstdio>
#include <vector>

#include "MT.h"

constexpr int kThreads = 256;

__device__ int site_energy(const int* spins, int site, int rows, int cols) {
  const int row = site / cols, col = site % cols;
  const int right = spins[row * cols + (col + 1) % cols];
  const int below = spins[(row + 1) % rows * cols + col];
  const int left = spins[row * cols + (col + cols - 1) % cols];
  const int above = spins[(row + rows - 1) % rows * cols + col];
  return -spins[site] * (right + below + left + above);
}

__global__ void site_energies(const int* spins, int rows, int cols, int* energies) {
  const int site = blockIdx.x * kThreads + threadIdx.x;
  if (site < rows * cols) energies[site] = site_energy(spins, site, rows, cols);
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

  int *device_spins, *device_parts;
  cudaMalloc(&device_spins, sites * sizeof(int));
  cudaMalloc(&device_parts, sites * sizeof(int));
  std::vector<int> parts(sites);
  const auto energy = [&] {
    cudaMemcpy(device_spins, spins.data(), sites * sizeof(int), cudaMemcpyHostToDevice);
    site_energies<<<(sites + kThreads - 1) / kThreads, kThreads>>>(device_spins, rows, cols,
                                                                   device_parts);
    cudaMemcpy(parts.data(), device_parts, sites * sizeof(int), cudaMemcpyDeviceToHost);
    int total = 0;
    for (int part : parts) total += part;
    return total;
  };

  std::vector<int> energies = {energy()};
  for (int step = 0; step < steps; ++step) {
    int& spin = spins[genrand_int32() % sites];
    spin = -spin;
    const int change = energy() - energies.back();
    const bool accepted =
        change <= 0 || (float)genrand_real1() < expf(-change / (float)temperature);
    if (!accepted) spin = -spin;
    energies.push_back(energies.back() + (accepted ? change : 0));
  }

  cudaFree(device_parts);
  cudaFree(device_spins);
  write_table("energy.raw", energies, 1);
  write_table("lattice.raw", spins, cols);
}
