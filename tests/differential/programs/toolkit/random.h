#pragma once

#include <curand_kernel.h>

#include "show.h"

template <class State>
__global__ void draw(unsigned* whole, float* single, double* twice) {
  const unsigned t = threadIdx.x;
  State state;
  curand_init(0x123456789abull * t, t * t * t * 70001ull, t % 3 ? t : 1ull << (t + 20), &state);
  for (int i = 0; i < 5; ++i) whole[t * 7 + i] = curand(&state);
  skipahead(t * 1001ull, &state);
  whole[t * 7 + 5] = curand(&state);
  single[t] = curand_uniform(&state);
  single[32 + t] = curand_normal(&state);
  twice[t] = curand_uniform_double(&state);
  single[64 + t] = curand_normal(&state) + curand_log_normal(&state, 0.5f, 0.25f);
  twice[32 + t] = curand_normal_double(&state);
  twice[64 + t] = curand_normal_double(&state) + curand_normal2_double(&state).y;
  skipahead_sequence(t, &state);
  whole[t * 7 + 6] = curand(&state);
}

__global__ void draw_fours(uint4* whole, float4* single) {
  curandStatePhilox4_32_10_t state;
  curand_init(7, threadIdx.x, threadIdx.x, &state);
  whole[threadIdx.x] = curand4(&state);
  single[threadIdx.x] = threadIdx.x % 2 ? curand_uniform4(&state) : curand_normal4(&state);
}

template <class State>
void random_in_kernels(const std::string& name, curandRngType_t type) {
  Array<unsigned> whole(7 * 32, 0), many(9001, 0);
  Array<float> single(96), singles(9002);
  Array<double> twice(96), twices(9002);
  draw<State><<<1, 32>>>(whole, single, twice);
  exact(name + "-kernel", whole);
  close(name + "-kernel-floats", single, 2e-5);
  close(name + "-kernel-doubles", twice, 1e-13);

  curandGenerator_t generator;
  curandCreateGenerator(&generator, type);
  const auto restart = [&] { curandSetGeneratorOffset(generator, 300004); };
  curandSetPseudoRandomGeneratorSeed(generator, 1234567890123ull);
  curandGenerate(generator, many, 5);
  curandGenerate(generator, many + 5, many.count - 5);
  exact(name + "-host", many);
  curandGenerateUniform(generator, singles, singles.count);
  exact(name + "-uniform", singles);
  restart();
  curandGenerateUniformDouble(generator, twices, twices.count);
  close(name + "-uniform-double", twices, 0);
  restart();
  curandGenerateNormal(generator, singles, 2, 1, 2);
  curandGenerateNormal(generator, singles, singles.count, 1, 2);
  close(name + "-normal", singles, 2e-5);
  restart();
  curandGenerateLogNormalDouble(generator, twices, twices.count, 0.5, 0.25);
  close(name + "-log-normal", twices, 1e-13);
  curandDestroyGenerator(generator);
}

inline void random_numbers(bool refusals) {
  if (refusals) {
    Array<float> to(8);
    curandGenerator_t generator;
    STATUS(curandCreateGenerator(&generator, (curandRngType_t)7));
    STATUS(curandGenerateUniform(nullptr, to, 8));
    for (const auto type : {CURAND_RNG_PSEUDO_DEFAULT, CURAND_RNG_PSEUDO_PHILOX4_32_10}) {
      curandCreateGenerator(&generator, type);
      STATUS(curandGenerateNormal(generator, to, 7, 0, 1));
      STATUS(curandGeneratePoisson(generator, to.as<unsigned>(), 8, -1));
      STATUS(curandSetGeneratorOrdering(generator, CURAND_ORDERING_QUASI_DEFAULT));
      curandDestroyGenerator(generator);
    }
    return;
  }
  random_in_kernels<curandState>("xorwow", CURAND_RNG_PSEUDO_DEFAULT);
  random_in_kernels<curandStatePhilox4_32_10_t>("philox", CURAND_RNG_PSEUDO_PHILOX4_32_10);
  Array<unsigned> whole(32, 0);
  Array<float> single(32);
  draw_fours<<<1, 8>>>(whole.as<uint4>(), single.as<float4>());
  exact("fours", whole);
  close("four-floats", single, 2e-5);
  STATUS(sizeof(curandState) * 100 + sizeof(curandStatePhilox4_32_10_t));
}
