#pragma once

// Philox4x32-10, from Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3"
// (SC 2011). It has no state: it scrambles a counter under a key. Give every draw its own counter,
// such as {site, sweep}, and threads need nothing from each other.

#include <stdint.h>

#ifdef __CUDACC__
#define PHILOX_FUNCTION __host__ __device__ inline
#else
#define PHILOX_FUNCTION inline
#endif

/// Four independent words, each of 32 fair bits.
struct PhiloxWords {
  uint32_t word[4];
};

/// The same key and counter (c0 to c3) always give the same words.
PHILOX_FUNCTION PhiloxWords philox(uint64_t key, uint32_t c0, uint32_t c1 = 0, uint32_t c2 = 0,
                                   uint32_t c3 = 0) {
  uint32_t k0 = (uint32_t)key;
  uint32_t k1 = (uint32_t)(key >> 32);
#ifdef __CUDA_ARCH__
#pragma unroll
#endif
  for (int round = 0; round < 10; ++round) {
    const uint64_t product0 = (uint64_t)0xD2511F53u * c0;
    const uint64_t product1 = (uint64_t)0xCD9E8D57u * c2;
    c0 = (uint32_t)(product1 >> 32) ^ c1 ^ k0;
    c1 = (uint32_t)product1;
    c2 = (uint32_t)(product0 >> 32) ^ c3 ^ k1;
    c3 = (uint32_t)product0;
    k0 += 0x9E3779B9u;  // the fractional part of the golden ratio
    k1 += 0xBB67AE85u;  // and of the square root of 3
  }
  return {{c0, c1, c2, c3}};
}

/// A word as a number from 0 up to, but never, 1.
PHILOX_FUNCTION float philox_uniform(uint32_t word) { return (float)(word >> 8) / 16777216.0f; }
