// One bit for each spin, so that every instruction updates 32 of them (multi-spin coding).
//
// Each colour is an array of its own, in which bit i of a row is that row's i-th spin of the
// colour. A word's neighbours are then four words of the other colour, and bitwise logic counts how
// many disagree with each spin. Two or more: the flip costs nothing. One: it costs 4. None: 8.
//
// What remains is to draw a random number for each spin, and that is done 32 at a time too. See
// accept_flips: it gives each spin its own exact draw, from about half a Philox word.

#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "ising_sweep.h"
#include "philox.h"

constexpr int kWarps = 8;  // in a block
// A warp holds about 2^10 spins, so it is hardly ever done sooner. Drawing these without a test in
// between lets their Philox calls overlap.
constexpr int kDigitsAlwaysNeeded = 12;

struct PackedLattice {
  uint32_t* colours[2];  // a set bit is spin -1; bits past the end of a row stay 0
  int rows;
  int columns;
  int words;      // in a row of one colour
  int last_bits;  // in use in a row's last word, 1 to 32
};

// The chance of accepting a flip that costs 4 or 8, as 32 binary digits from the highest down. Each
// digit fills a word, ready for bitwise logic.
struct Chances {
  uint32_t cost4[32];
  uint32_t cost8[32];
};

// Compares a random number with its chance for all 32 spins at once, a binary digit at a time: one
// random word holds the next digit of every spin's number. The first digit that differs from the
// chance's settles that spin, so each digit settles half of those that are left.
__device__ uint32_t accept_flips(uint32_t cost4, uint32_t cost8, const Chances& chances,
                                 uint64_t seed, uint32_t word, uint32_t step) {
  uint32_t accepted = 0;
  uint32_t unsettled = cost4 | cost8;
#pragma unroll
  for (int first = 0; first < 32; first += 4) {
    if (first >= kDigitsAlwaysNeeded && unsettled == 0) break;
    const PhiloxWords random = philox(seed, word, step, first);
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const uint32_t chance =
          (cost4 & chances.cost4[first + i]) | (~cost4 & chances.cost8[first + i]);
      accepted |= unsettled & chance & ~random.word[i];
      unsettled &= ~(chance ^ random.word[i]);
    }
  }
  return accepted;
}

template <int kColour>
__global__ void update_colour(PackedLattice lattice, Chances chances, int sweep, uint64_t seed) {
  const int word = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int words = lattice.words;
  if (word >= words || row >= lattice.rows) return;
  const bool is_last = word == words - 1;
  const int bits = is_last ? lattice.last_bits : 32;

  const uint32_t* others = lattice.colours[1 - kColour];
  const int index = row * words + word;
  const uint32_t up = others[(row == 0 ? lattice.rows - 1 : row - 1) * words + word];
  const uint32_t down = others[(row == lattice.rows - 1 ? 0 : row + 1) * words + word];
  const uint32_t near = others[index];
  // The fourth neighbour is one place to the left in rows that start with this colour, and one to
  // the right in the rest. The bit at the word's end comes from the adjacent word.
  uint32_t far;
  if ((row + kColour) % 2 == 0) {
    far = near << 1 | (word == 0 ? others[index + words - 1] >> (lattice.last_bits - 1)
                                 : others[index - 1] >> 31);
  } else {
    far = near >> 1 | others[is_last ? index - word : index + 1] << (bits - 1);
  }

  const uint32_t spins = lattice.colours[kColour][index];
  const uint32_t a = spins ^ up, b = spins ^ down, c = spins ^ near, d = spins ^ far;
  const uint32_t one_or_more = a | b | c | d;
  const uint32_t two_or_more = (a & b) | (c & d) | ((a | b) & (c | d));
  const uint32_t flips = two_or_more | accept_flips(one_or_more & ~two_or_more, ~one_or_more,
                                                    chances, seed, index, 2 * sweep + kColour);
  lattice.colours[kColour][index] = spins ^ (flips & (~0u >> (32 - bits)));
}

// Each lane reads two adjacent spins, one of each colour, and a vote gathers the warp's bits.
__global__ void pack(const char2* pairs, PackedLattice lattice) {
  const int row = blockIdx.x * kWarps + threadIdx.y;
  if (row >= lattice.rows) return;
  const int row_pairs = lattice.columns / 2;
#pragma unroll 4
  for (int word = 0; word < lattice.words; ++word) {
    const int i = 32 * word + threadIdx.x;
    const char2 pair = i < row_pairs ? pairs[row * row_pairs + i] : make_char2(1, 1);
    const uint32_t first = __ballot_sync(~0u, pair.x < 0);
    const uint32_t second = __ballot_sync(~0u, pair.y < 0);
    if (threadIdx.x == 0) {
      lattice.colours[0][row * lattice.words + word] = row % 2 == 0 ? first : second;
      lattice.colours[1][row * lattice.words + word] = row % 2 == 0 ? second : first;
    }
  }
}

__global__ void unpack(PackedLattice lattice, char2* pairs) {
  const int row = blockIdx.x * kWarps + threadIdx.y;
  if (row >= lattice.rows) return;
  const int row_pairs = lattice.columns / 2;
#pragma unroll 4
  for (int i = threadIdx.x; i < row_pairs; i += 32) {
    const int index = row * lattice.words + i / 32;
    const int8_t black = lattice.colours[0][index] >> threadIdx.x & 1 ? -1 : 1;
    const int8_t white = lattice.colours[1][index] >> threadIdx.x & 1 ? -1 : 1;
    pairs[row * row_pairs + i] = row % 2 == 0 ? make_char2(black, white) : make_char2(white, black);
  }
}

static void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
  std::exit(1);
}

static void spell_out(double chance, uint32_t (&digits)[32]) {
  const auto fraction = uint32_t(chance * UINT32_MAX);
  for (int i = 0; i < 32; ++i) digits[i] = fraction >> (31 - i) & 1 ? ~0u : 0;
}

void run_sweeps(int8_t* spins, int rows, int columns, float temperature, int sweeps,
                uint64_t seed) {
  const int words = (columns / 2 + 31) / 32;
  PackedLattice lattice{{}, rows, columns, words, columns / 2 - 32 * (words - 1)};
  for (uint32_t*& colour : lattice.colours)
    check(cudaMalloc(&colour, sizeof(uint32_t) * rows * words));
  const size_t bytes = size_t(rows) * columns;
  char2* pairs;
  check(cudaMalloc(&pairs, bytes));
  check(cudaMemcpy(pairs, spins, bytes, cudaMemcpyHostToDevice));

  Chances chances;
  spell_out(std::exp(-4.0 / temperature), chances.cost4);
  spell_out(std::exp(-8.0 / temperature), chances.cost8);

  // On a narrow lattice a warp takes several rows, so that its lanes are not idle.
  const int across = words < 32 ? words : 32;
  const dim3 block(across, 32 * kWarps / across);
  const dim3 grid((words + block.x - 1) / block.x, (rows + block.y - 1) / block.y);
  const int packing_blocks = (rows + kWarps - 1) / kWarps;  // a warp for each row
  pack<<<packing_blocks, dim3(32, kWarps)>>>(pairs, lattice);
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    update_colour<0><<<grid, block>>>(lattice, chances, sweep, seed);
    update_colour<1><<<grid, block>>>(lattice, chances, sweep, seed);
  }
  unpack<<<packing_blocks, dim3(32, kWarps)>>>(lattice, pairs);
  check(cudaGetLastError());

  check(cudaMemcpy(spins, pairs, bytes, cudaMemcpyDeviceToHost));
  check(cudaFree(pairs));
  for (uint32_t* colour : lattice.colours) check(cudaFree(colour));
}
