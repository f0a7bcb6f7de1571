// cuRAND's generators and distributions, for kernels and for the library's host API alike.
// XORWOW is Marsaglia's (2003); Philox4x32-10 is that of Salmon, Moraes, Dror and Shaw (2011).
#pragma once

#include <math.h>

#include "../vector_types.h"

#define __WG_TWO_TO_MINUS_32 2.3283064365386963e-10
#define __WG_TWO_TO_MINUS_53 1.1102230246251565e-16
#define __WG_TURN 6.283185307179586

/// What XORWOW adds to its counter at each step.
enum { __wg_weyl_step = 362437 };

__WG_BOTH void __wg_seed_xorwow(unsigned long long seed, unsigned (&v)[5], unsigned& counter) {
  const unsigned low = 1099087573u * ((unsigned)seed ^ 0xaad26b49u);
  const unsigned high = 2591861531u * ((unsigned)(seed >> 32) ^ 0xf7dcefddu);
  v[0] = 123456789u + low;
  v[1] = 362436069u ^ low;
  v[2] = 521288629u + high;
  v[3] = 88675123u ^ high;
  v[4] = 5783321u + low;
  counter = 6615241u + low + high;
}

__WG_BOTH unsigned __wg_step_xorwow(unsigned (&v)[5], unsigned& counter) {
  const unsigned oldest = v[0] ^ v[0] >> 2, newest = v[4];
  v[0] = v[1];
  v[1] = v[2];
  v[2] = v[3];
  v[3] = newest;
  const unsigned fresh = newest ^ newest << 4 ^ oldest ^ oldest << 1;
  v[4] = fresh;
  const unsigned count = counter + __wg_weyl_step;
  counter = count;
  return fresh + count;
}

__WG_BOTH uint4 __wg_philox(uint4 c, uint2 key) {
  for (int round = 0; round < 10; ++round) {
    const unsigned long long p = 0xd2511f53ull * c.x, q = 0xcd9e8d57ull * c.z;
    c = make_uint4((unsigned)(q >> 32) ^ c.y ^ key.x, (unsigned)q,
                   (unsigned)(p >> 32) ^ c.w ^ key.y, (unsigned)p);
    key = make_uint2(key.x + 0x9e3779b9u, key.y + 0xbb67ae85u);
  }
  return c;
}

// Uniform values lie in (0, 1].

__WG_BOTH float __wg_uniform(unsigned bits) {
  return (float)bits * (float)__WG_TWO_TO_MINUS_32 + (float)(__WG_TWO_TO_MINUS_32 / 2);
}

__WG_BOTH double __wg_uniform_double(unsigned bits) {
  return bits * __WG_TWO_TO_MINUS_32 + __WG_TWO_TO_MINUS_32;
}

__WG_BOTH double __wg_uniform_double(unsigned first, unsigned second) {
  return (double)(first ^ (unsigned long long)second << 21) * __WG_TWO_TO_MINUS_53 +
         __WG_TWO_TO_MINUS_53 / 2;
}

// The Box-Muller transform gives two normal values at a time.

__WG_BOTH float2 __wg_normals(unsigned first, unsigned second) {
  const float radius = sqrtf(-2 * logf(__wg_uniform(first)));
  const float angle = __wg_uniform(second) * (float)__WG_TURN;
  return make_float2(radius * sinf(angle), radius * cosf(angle));
}

__WG_BOTH double2 __wg_normal_doubles(uint4 bits) {
  const double radius = sqrt(-2 * log(__wg_uniform_double(bits.x, bits.y)));
  const double angle = __wg_uniform_double(bits.z, bits.w) * __WG_TURN;
  return make_double2(radius * sin(angle), radius * cos(angle));
}

/// Inverts the distribution, walking outwards from its mode in turn.
__WG_BOTH unsigned __wg_poisson(unsigned bits, double mean) {
  double up = floor(mean), down = up;
  double up_share = exp(up * log(mean) - mean - lgamma(up + 1)), down_share = up_share;
  double rest = __wg_uniform_double(bits) - up_share;
  while (rest > 0 && up_share > 1e-18) {
    up_share *= mean / ++up;
    if ((rest -= up_share) <= 0 || down == 0) continue;
    down_share *= down-- / mean;
    if ((rest -= down_share) <= 0) return (unsigned)down;
  }
  return (unsigned)up;
}
