// Wrong: every spin is updated from the old lattice. A second buffer removes the data race, but
// neighbours still flip together, each counting on the other to stay.

#include <cstdio>
#include <cstdlib>
#include <utility>

#include "ising_sweep.h"
#include "philox.h"

static void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
  std::exit(1);
}

__global__ void update_all(const int8_t* spins, int8_t* next, int rows, int columns,
                           float temperature, int sweep, uint64_t seed) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows || column >= columns) return;

  const int up = row == 0 ? rows - 1 : row - 1;
  const int down = row == rows - 1 ? 0 : row + 1;
  const int left = column == 0 ? columns - 1 : column - 1;
  const int right = column == columns - 1 ? 0 : column + 1;
  const int neighbours = spins[up * columns + column] + spins[down * columns + column] +
                         spins[row * columns + left] + spins[row * columns + right];

  const int site = row * columns + column;
  const int spin = spins[site];
  const int energy_change = 2 * spin * neighbours;
  const float draw = philox_uniform(philox(seed, site, sweep).word[0]);
  next[site] = draw < expf(-energy_change / temperature) ? -spin : spin;
}

void run_sweeps(int8_t* spins, int rows, int columns, float temperature, int sweeps,
                uint64_t seed) {
  const size_t bytes = size_t(rows) * columns;
  int8_t *device_spins, *next;
  check(cudaMalloc(&next, bytes));
  check(cudaMalloc(&device_spins, bytes));
  check(cudaMemcpy(device_spins, spins, bytes, cudaMemcpyHostToDevice));

  const dim3 block(32, 8);
  const dim3 grid((columns + block.x - 1) / block.x, (rows + block.y - 1) / block.y);
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    update_all<<<grid, block>>>(device_spins, next, rows, columns, temperature, sweep, seed);
    std::swap(device_spins, next);
  }
  check(cudaGetLastError());

  check(cudaMemcpy(spins, device_spins, bytes, cudaMemcpyDeviceToHost));
  check(cudaFree(device_spins));
  check(cudaFree(next));
}
