// cuRAND in kernels. XORWOW and Philox give the same integers as on a GPU.
#pragma once

#include "curand.h"

#ifdef __cplusplus
#include "warpgrade/random_numbers.h"
#endif

/* Normal values come in pairs, so a state keeps the second of each kind. */
#define __WG_SPARE_NORMALS                   \
  int boxmuller_flag, boxmuller_flag_double; \
  float boxmuller_extra;                     \
  double boxmuller_extra_double;

typedef struct curandStateXORWOW {
  unsigned int d, v[5];
  __WG_SPARE_NORMALS
} curandStateXORWOW_t, curandState_t, curandState;

typedef struct curandStatePhilox4_32_10 {
  uint4 ctr, output;
  uint2 key;
  unsigned int STATE; /* the next of `output` to give */
  __WG_SPARE_NORMALS
} curandStatePhilox4_32_10_t;
#undef __WG_SPARE_NORMALS

/* A program may name these, and is stopped only if it seeds one. */
typedef struct curandStateMRG32k3a {
  unsigned int __unused[12];
} curandStateMRG32k3a_t;

#ifdef __CUDA__
// XORWOW

__WG_DEVICE unsigned curand(curandStateXORWOW_t* state) {
  return __wg_step_xorwow(state->v, state->d);
}

__WG_DEVICE void __wg_jump(unsigned (&v)[5], unsigned long long count, unsigned stride_bits) {
  unsigned long long a, b, c;
  asm("wg.xorwow {%0, %1, %2}, %3, %4, %5, %6, %7;"
      : "=l"(a), "=l"(b), "=l"(c)
      : "l"(v[0] | (unsigned long long)v[1] << 32), "l"(v[2] | (unsigned long long)v[3] << 32),
        "r"(v[4]), "l"(count), "r"(stride_bits));
  v[0] = a;
  v[1] = a >> 32;
  v[2] = b;
  v[3] = b >> 32;
  v[4] = c;
}

__WG_DEVICE void skipahead(unsigned long long count, curandStateXORWOW_t* state) {
  __wg_jump(state->v, count, 0);
  state->d += __wg_weyl_step * (unsigned)count;
}

__WG_DEVICE void skipahead_sequence(unsigned long long count, curandStateXORWOW_t* state) {
  __wg_jump(state->v, count, 67);
}

__WG_DEVICE void __wg_seed(unsigned long long seed, curandStateXORWOW_t* state) {
  __wg_seed_xorwow(seed, state->v, state->d);
}

__WG_DEVICE uint4 __wg_four(curandStateXORWOW_t* state) {
  return {curand(state), curand(state), curand(state), curand(state)};
}

__WG_DEVICE double curand_uniform_double(curandStateXORWOW_t* state) {
  const unsigned first = curand(state);
  return __wg_uniform_double(first, curand(state));
}

// Philox

__WG_DEVICE void __wg_count_on(curandStatePhilox4_32_10_t* state, unsigned long long by_low,
                               unsigned long long by_high) {
  const uint4 c = state->ctr;
  const unsigned long long low = (c.x | (unsigned long long)c.y << 32) + by_low;
  const unsigned long long high = (c.z | (unsigned long long)c.w << 32) + by_high + (low < by_low);
  const uint4 next = make_uint4(low, low >> 32, high, high >> 32);
  state->ctr = next;
  state->output = __wg_philox(next, state->key);
}

__WG_DEVICE unsigned curand(curandStatePhilox4_32_10_t* state) {
  const unsigned at = state->STATE;
  const uint4 four = state->output;
  state->STATE = (at + 1) % 4;
  if (at == 3) __wg_count_on(state, 1, 0);
  return at == 0 ? four.x : at == 1 ? four.y : at == 2 ? four.z : four.w;
}

__WG_DEVICE uint4 curand4(curandStatePhilox4_32_10_t* state) {
  const uint4 a = state->output;
  __wg_count_on(state, 1, 0);
  const uint4 b = state->output;
  const unsigned at = state->STATE;
  if (at == 0) return a;
  return at == 1   ? make_uint4(a.y, a.z, a.w, b.x)
         : at == 2 ? make_uint4(a.z, a.w, b.x, b.y)
                   : make_uint4(a.w, b.x, b.y, b.z);
}

__WG_DEVICE void skipahead(unsigned long long count, curandStatePhilox4_32_10_t* state) {
  const unsigned at = state->STATE + count % 4;
  state->STATE = at % 4;
  __wg_count_on(state, count / 4 + at / 4, 0);
}

__WG_DEVICE void skipahead_sequence(unsigned long long count, curandStatePhilox4_32_10_t* state) {
  __wg_count_on(state, 0, count);
}

__WG_DEVICE void __wg_seed(unsigned long long seed, curandStatePhilox4_32_10_t* state) {
  state->key = make_uint2(seed, seed >> 32);
}

__WG_DEVICE uint4 __wg_four(curandStatePhilox4_32_10_t* state) { return curand4(state); }

__WG_DEVICE double curand_uniform_double(curandStatePhilox4_32_10_t* state) {
  return __wg_uniform_double(curand(state));
}

__WG_DEVICE float4 curand_uniform4(curandStatePhilox4_32_10_t* state) {
  const uint4 r = curand4(state);
  return {__wg_uniform(r.x), __wg_uniform(r.y), __wg_uniform(r.z), __wg_uniform(r.w)};
}

__WG_DEVICE double2 curand_uniform2_double(curandStatePhilox4_32_10_t* state) {
  const uint4 r = curand4(state);
  return {__wg_uniform_double(r.x, r.y), __wg_uniform_double(r.z, r.w)};
}

__WG_DEVICE float4 curand_normal4(curandStatePhilox4_32_10_t* state) {
  const uint4 r = curand4(state);
  const float2 a = __wg_normals(r.x, r.y), b = __wg_normals(r.z, r.w);
  return {a.x, a.y, b.x, b.y};
}

__WG_DEVICE float4 curand_log_normal4(curandStatePhilox4_32_10_t* state, float mean, float spread) {
  const float4 n = curand_normal4(state);
  return {expf(mean + spread * n.x), expf(mean + spread * n.y), expf(mean + spread * n.z),
          expf(mean + spread * n.w)};
}

// MRG32k3a. These have no body, so the engine stops and names them.

extern "C" __device__ unsigned curand_with_MRG32k3a(curandStateMRG32k3a_t* state);
__WG_DEVICE unsigned curand(curandStateMRG32k3a_t* state) { return curand_with_MRG32k3a(state); }
__WG_DEVICE void curand_init(unsigned long long, unsigned long long, unsigned long long,
                             curandStateMRG32k3a_t* state) {
  curand(state);
}
#define __WG_LACKING(T, name) \
  __WG_DEVICE T name(curandStateMRG32k3a_t* state) { return curand(state), T(); }
__WG_LACKING(float, curand_uniform)
__WG_LACKING(float, curand_normal)
__WG_LACKING(float2, curand_normal2)
__WG_LACKING(double, curand_uniform_double)
__WG_LACKING(double, curand_normal_double)
__WG_LACKING(double2, curand_normal2_double)
#undef __WG_LACKING

// What is the same for both. These are not templates, so that a state's wrapper converts.

#define __WG_KEEPING_SPARE(T, State, name, pair, flag, spare) \
  __WG_DEVICE T name(State* state) {                          \
    const int has_spare = state->flag;                        \
    state->flag = !has_spare;                                 \
    if (has_spare) return state->spare;                       \
    const T##2 both = pair(state);                            \
    state->spare = both.y;                                    \
    return both.x;                                            \
  }

#define __WG_LOG_NORMALS(T, State, suffix)                                      \
  __WG_DEVICE T curand_log_normal##suffix(State* state, T mean, T spread) {     \
    return exp(mean + spread * curand_normal##suffix(state));                   \
  }                                                                             \
  __WG_DEVICE T##2 curand_log_normal2##suffix(State* state, T mean, T spread) { \
    const T##2 both = curand_normal2##suffix(state);                            \
    return {exp(mean + spread * both.x), exp(mean + spread * both.y)};          \
  }

#define __WG_DISTRIBUTIONS(State)                                                                  \
  __WG_DEVICE void curand_init(unsigned long long seed, unsigned long long sequence,               \
                               unsigned long long offset, State* state) {                          \
    State fresh = {};                                                                              \
    __wg_seed(seed, &fresh);                                                                       \
    skipahead_sequence(sequence, &fresh);                                                          \
    skipahead(offset, &fresh);                                                                     \
    *state = fresh;                                                                                \
  }                                                                                                \
  __WG_DEVICE float curand_uniform(State* state) { return __wg_uniform(curand(state)); }           \
  __WG_DEVICE float2 curand_normal2(State* state) {                                                \
    const unsigned first = curand(state);                                                          \
    return __wg_normals(first, curand(state));                                                     \
  }                                                                                                \
  __WG_DEVICE double2 curand_normal2_double(State* state) {                                        \
    return __wg_normal_doubles(__wg_four(state));                                                  \
  }                                                                                                \
  __WG_KEEPING_SPARE(float, State, curand_normal, curand_normal2, boxmuller_flag, boxmuller_extra) \
  __WG_KEEPING_SPARE(double, State, curand_normal_double, curand_normal2_double,                   \
                     boxmuller_flag_double, boxmuller_extra_double)                                \
  __WG_LOG_NORMALS(float, State, )                                                                 \
  __WG_LOG_NORMALS(double, State, _double)                                                         \
  __WG_DEVICE unsigned curand_poisson(State* state, double mean) {                                 \
    return __wg_poisson(curand(state), mean);                                                      \
  }

__WG_DISTRIBUTIONS(curandStateXORWOW_t)
__WG_DISTRIBUTIONS(curandStatePhilox4_32_10_t)
#undef __WG_DISTRIBUTIONS
#undef __WG_LOG_NORMALS
#undef __WG_KEEPING_SPARE
#endif
