// cuRAND's host API. A generator is only a seed and an offset; the device works out the numbers.

#include <curand.h>

#include <algorithm>

#include "base/error.h"
#include "vgpu/libraries/api/library_call.h"

namespace warpgrade::vgpu::host {
namespace {

using libraries::Distribution;

struct Generator {
  libraries::RandomDraw draw;
  bool fills_host_memory = false;
  bool needs_pairs = true;
  cudaStream_t stream = nullptr;
};

curandStatus_t with_generator(const char* name, curandGenerator_t handle,
                              const std::function<void(Call&, Generator&)>& body) {
  return static_cast<curandStatus_t>(
      library_call(name, CURAND_STATUS_LAUNCH_FAILURE, [&](Call& call) {
        body(call, the<Handles<Generator>>().get(handle,
                                                 WARPGRADE_STATUS(CURAND_STATUS_NOT_INITIALIZED)));
      }));
}

/// Philox stands in for the Mersenne twisters and MRG32k3a, so only their distributions are right.
curandStatus_t create_generator(const char* name, curandGenerator_t* handle, int type,
                                bool on_host) {
  return static_cast<curandStatus_t>(
      library_call(name, CURAND_STATUS_INITIALIZATION_FAILED, [&](Call&) {
        if (type >= CURAND_RNG_QUASI_DEFAULT && type <= CURAND_RNG_QUASI_SCRAMBLED_SOBOL64)
          throw Unsupported("the virtual GPU lacks cuRAND's quasirandom generators");
        const bool is_xorwow =
            type == CURAND_RNG_PSEUDO_DEFAULT || type == CURAND_RNG_PSEUDO_XORWOW;
        if (!is_xorwow && type != CURAND_RNG_PSEUDO_MRG32K3A && type != CURAND_RNG_PSEUDO_MTGP32 &&
            type != CURAND_RNG_PSEUDO_MT19937 && type != CURAND_RNG_PSEUDO_PHILOX4_32_10) {
          throw Rejection{WARPGRADE_STATUS(CURAND_STATUS_TYPE_ERROR), "there is no such generator",
                          "CURAND_RNG_PSEUDO_DEFAULT suits most programs."};
        }
        the<Handles<Generator>>().add(&result_at(handle),
                                      {{.is_philox = static_cast<uint8_t>(is_xorwow ? 0 : 1)},
                                       on_host,
                                       type != CURAND_RNG_PSEUDO_PHILOX4_32_10});
      }));
}

struct Wanted {
  Distribution distribution;
  libraries::Element type;
  void* to;
  size_t count;
  double mean = 0;
  double spread = 0;
};

void note_stretch(libraries::RandomDraw& draw, libraries::RandomDraw::Stretch stretch) {
  if (stretch.extra_steps == 0) return;
  auto& newest = draw.stretches.back();
  if (newest.extra_steps == stretch.extra_steps && newest.end >= stretch.begin) {
    newest.end = stretch.end;
    return;
  }
  // Past this many, the numbers are no longer a GPU's, but none is given twice.
  const auto& oldest = draw.stretches.front();
  draw.earlier_steps +=
      oldest.extra_steps * ((oldest.end - oldest.begin + draw.sequences() - 1) / draw.sequences());
  std::shift_left(draw.stretches.begin(), draw.stretches.end(), 1);
  newest = stretch;
}

/// Returns the offset after the draw.
uint64_t plan_draw(libraries::RandomDraw& draw, uint64_t count, bool is_paired, bool is_double) {
  const uint64_t steps = (is_double ? 2 : 1) * (is_paired && draw.is_philox == 0 ? 2 : 1);
  const uint64_t end = draw.offset + (is_paired && draw.is_philox == 0 ? count / 2 : count);
  const uint64_t each = draw.is_philox != 0 ? 4 : 1;
  note_stretch(draw, {draw.offset / each, (end + each - 1) / each, steps - 1});
  return end;
}

void restart(libraries::RandomDraw& draw, uint64_t seed, uint64_t offset) {
  draw = {.seed = seed, .offset = offset, .is_philox = draw.is_philox};
}

void fill_next(Call& call, Generator& generator, const Wanted& wanted, bool is_paired) {
  constexpr size_t kMostInReply = 1 << 16;
  const int64_t size = bytes_of(wanted.type);
  for (size_t done = 0; done < wanted.count;) {
    const size_t count =
        std::min(wanted.count - done, generator.fills_host_memory ? kMostInReply : INT32_MAX - 1);
    char* to = static_cast<char*>(wanted.to) + done * size;
    const uint64_t end =
        plan_draw(generator.draw, count, is_paired, wanted.type == libraries::Element::f64);
    libraries::Request request{
        .operation = libraries::Operation::generate,
        .d = Operand{"its output", wanted.type, to}.vector(static_cast<int64_t>(count)),
        .random = generator.draw};
    if (generator.fills_host_memory) request.d.home = libraries::Home::reply;
    send(call, generator.stream, request).copy(to, count * size);
    generator.draw.offset = end;
    done += count;
  }
}

curandStatus_t generate(const char* name, curandGenerator_t handle, const Wanted& wanted) {
  return with_generator(name, handle, [&](Call& call, Generator& generator) {
    const bool is_paired = wanted.distribution == Distribution::normal ||
                           wanted.distribution == Distribution::log_normal;
    if (is_paired && wanted.count % 2 != 0 && generator.needs_pairs) {
      throw Rejection{WARPGRADE_STATUS(CURAND_STATUS_LENGTH_NOT_MULTIPLE),
                      "it is asked for an odd number of values",
                      "Normal values come in pairs. Round the count, and the buffer, up."};
    }
    if (wanted.distribution == Distribution::poisson && !(wanted.mean > 0 && wanted.mean <= 4e5)) {
      throw Rejection{WARPGRADE_STATUS(CURAND_STATUS_OUT_OF_RANGE), "lambda is out of range",
                      "It must be above 0 and at most 400,000."};
    }
    if (generator.fills_host_memory && wanted.count > 0)
      require_on_host("its output", wanted.to, wanted.count * bytes_of(wanted.type));
    generator.draw.distribution = wanted.distribution;
    generator.draw.mean = wanted.mean;
    generator.draw.spread = wanted.spread;
    fill_next(call, generator, wanted, is_paired);
  });
}

}  // namespace

extern "C" {

curandStatus_t curandCreateGenerator(curandGenerator_t* generator, curandRngType_t type) {
  return create_generator(__func__, generator, type, false);
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t* generator, curandRngType_t type) {
  return create_generator(__func__, generator, type, true);
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
  return with_generator(__func__, generator, [&](Call& call, Generator& own) {
    const bool waits = !own.fills_host_memory;
    the<Handles<Generator>>().erase(generator);
    if (waits) wait_as_freeing_does(call);
  });
}

curandStatus_t curandGetVersion(int* version) {
  if (version != nullptr) *version = CURAND_VERSION;
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream) {
  return with_generator(__func__, generator, [&](Call&, Generator& own) { own.stream = stream; });
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator,
                                                  unsigned long long seed) {
  return with_generator(__func__, generator,
                        [&](Call&, Generator& own) { restart(own.draw, seed, own.draw.offset); });
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset) {
  return with_generator(__func__, generator,
                        [&](Call&, Generator& own) { restart(own.draw, own.draw.seed, offset); });
}

curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t order) {
  return with_generator(__func__, generator, [&](Call&, Generator&) {
    if (order == CURAND_ORDERING_PSEUDO_SEEDED)
      throw Unsupported("the virtual GPU lacks CURAND_ORDERING_PSEUDO_SEEDED");
    if (order >= CURAND_ORDERING_PSEUDO_BEST && order <= CURAND_ORDERING_PSEUDO_DYNAMIC) return;
    throw Rejection{WARPGRADE_STATUS(CURAND_STATUS_OUT_OF_RANGE),
                    "the ordering is not one for a pseudorandom generator", "Leave the call out."};
  });
}

curandStatus_t curandGenerateSeeds(curandGenerator_t generator) {
  return with_generator(__func__, generator, [](Call&, Generator&) {});
}

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned* to, size_t count) {
  return generate(__func__, generator, {Distribution::bits, libraries::Element::u32, to, count});
}

curandStatus_t curandGeneratePoisson(curandGenerator_t generator, unsigned* to, size_t count,
                                     double mean) {
  return generate(__func__, generator,
                  {Distribution::poisson, libraries::Element::u32, to, count, mean});
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define WARPGRADE_REAL_DISTRIBUTIONS(Suffix, T, element)                                           \
  curandStatus_t curandGenerateUniform##Suffix(curandGenerator_t generator, T* to, size_t count) { \
    return generate(__func__, generator, {Distribution::uniform, element, to, count});             \
  }                                                                                                \
  curandStatus_t curandGenerateNormal##Suffix(curandGenerator_t generator, T* to, size_t count,    \
                                              T mean, T spread) {                                  \
    return generate(__func__, generator,                                                           \
                    {Distribution::normal, element, to, count, mean, spread});                     \
  }                                                                                                \
  curandStatus_t curandGenerateLogNormal##Suffix(curandGenerator_t generator, T* to, size_t count, \
                                                 T mean, T spread) {                               \
    return generate(__func__, generator,                                                           \
                    {Distribution::log_normal, element, to, count, mean, spread});                 \
  }
// NOLINTEND(bugprone-macro-parentheses)
WARPGRADE_REAL_DISTRIBUTIONS(, float, libraries::Element::f32)
WARPGRADE_REAL_DISTRIBUTIONS(Double, double, libraries::Element::f64)

}  // extern "C"
}  // namespace warpgrade::vgpu::host
