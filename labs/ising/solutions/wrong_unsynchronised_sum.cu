// Wrong: each round of the reduction reads sums that other warps may not have finished.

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
  __shared__ int sums[kThreads];
  const int site = blockIdx.x * kThreads + threadIdx.x;
  sums[threadIdx.x] = site < rows * cols ? site_energy(spins, site, rows, cols) : 0;
  __syncthreads();
  for (int half = kThreads / 2; half > 0; half /= 2) {
    if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
  }
  if (threadIdx.x == 0) atomicAdd(total, sums[0]);
}

__global__ void flip(int* spins, int site) { spins[site] = -spins[site]; }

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

  int *device_spins, *device_total;
  cudaMalloc(&device_spins, sites * sizeof(int));
  cudaMalloc(&device_total, sizeof(int));
  cudaMemcpy(device_spins, spins.data(), sites * sizeof(int), cudaMemcpyHostToDevice);
  const auto energy = [&] {
    int total = 0;
    cudaMemset(device_total, 0, sizeof(int));
    add_energy<<<(sites + kThreads - 1) / kThreads, kThreads>>>(device_spins, rows, cols,
                                                                device_total);
    cudaMemcpy(&total, device_total, sizeof(int), cudaMemcpyDeviceToHost);
    return total;
  };

  std::vector<int> energies = {energy()};
  for (int step = 0; step < steps; ++step) {
    const int site = genrand_int32() % sites;
    flip<<<1, 1>>>(device_spins, site);
    const int change = energy() - energies.back();
    const bool accepted = change <= 0 || genrand_real1() < exp(-change / temperature);
    if (!accepted) flip<<<1, 1>>>(device_spins, site);
    energies.push_back(energies.back() + (accepted ? change : 0));
  }

  cudaMemcpy(spins.data(), device_spins, sites * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(device_total);
  cudaFree(device_spins);
  write_table("energy.raw", energies, 1);
  write_table("lattice.raw", spins, cols);
}
