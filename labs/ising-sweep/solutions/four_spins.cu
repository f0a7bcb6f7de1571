// The plain kernel spends its time on arithmetic, not on memory: a whole Philox call and an
// exponential for each spin. Here a thread updates four spins and so uses all four words of one
// call, and the only two probabilities that are ever needed are worked out once, on the host.

#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "ising_sweep.h"
#include "philox.h"

constexpr int kRowsPerThread = 4;

// A flip is accepted if a random word is below the threshold for the energy that it costs.
struct Thresholds {
  uint32_t cost4;
  uint32_t cost8;
};

static void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
  std::exit(1);
}

// A thread's spins lie in successive rows, so the lanes of a warp still read adjacent bytes.
__global__ void update_colour(int8_t* spins, int rows, int columns, int colour,
                              Thresholds thresholds, int sweep, uint64_t seed) {
  const int first_row = kRowsPerThread * (blockIdx.y * blockDim.y + threadIdx.y);
  const int pair = blockIdx.x * blockDim.x + threadIdx.x;
  if (2 * pair >= columns) return;
  const PhiloxWords draws = philox(seed, pair, first_row, sweep, colour);

#pragma unroll
  for (int i = 0; i < kRowsPerThread; ++i) {
    const int row = first_row + i;
    if (row >= rows) return;
    const int column = 2 * pair + (i + colour) % 2;
    const int up = row == 0 ? rows - 1 : row - 1;
    const int down = row == rows - 1 ? 0 : row + 1;
    const int left = column == 0 ? columns - 1 : column - 1;
    const int right = column == columns - 1 ? 0 : column + 1;
    const int neighbours = spins[up * columns + column] + spins[down * columns + column] +
                           spins[row * columns + left] + spins[row * columns + right];

    const int spin = spins[row * columns + column];
    const int cost = 2 * spin * neighbours;
    if (cost <= 0 || draws.word[i] < (cost == 4 ? thresholds.cost4 : thresholds.cost8)) {
      spins[row * columns + column] = -spin;
    }
  }
}

void run_sweeps(int8_t* spins, int rows, int columns, float temperature, int sweeps,
                uint64_t seed) {
  const size_t bytes = size_t(rows) * columns;
  int8_t* device_spins;
  check(cudaMalloc(&device_spins, bytes));
  check(cudaMemcpy(device_spins, spins, bytes, cudaMemcpyHostToDevice));

  const Thresholds thresholds{uint32_t(std::exp(-4.0 / temperature) * UINT32_MAX),
                              uint32_t(std::exp(-8.0 / temperature) * UINT32_MAX)};
  const dim3 block(32, 4);
  const int block_rows = block.y * kRowsPerThread;
  const dim3 grid((columns / 2 + block.x - 1) / block.x, (rows + block_rows - 1) / block_rows);
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    for (int colour = 0; colour < 2; ++colour) {
      update_colour<<<grid, block>>>(device_spins, rows, columns, colour, thresholds, sweep, seed);
    }
  }
  check(cudaGetLastError());

  check(cudaMemcpy(spins, device_spins, bytes, cudaMemcpyDeviceToHost));
  check(cudaFree(device_spins));
}
