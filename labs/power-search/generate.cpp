// Parameters: N = base^degree + offset, modulo 2^64, and limit, the highest degree. Without a base,
// N is the highest even power of a random base that stays below 2^63.

#include <kit/generator.h>

namespace {

constexpr uint64_t kLastBase = 999;
constexpr uint64_t kTargetLimit = uint64_t{1} << 63;

uint64_t make_target(kit::Generator& gen) {
  uint64_t target = 1;
  if (!gen.has("base")) {
    const uint64_t base = gen.random.between(2, kLastBase);
    while (target < kTargetLimit / (base * base)) target *= base * base;
    return target;
  }
  for (int64_t i = 0; i < gen.integer("degree"); ++i) target *= gen.integer("base");
  return target + gen.integer("offset", 0);
}

/// 128 bits hold any number below 2^63 times any base, so nothing wraps.
std::string reference(uint64_t target, int64_t limit) {
  std::string lines;
  for (uint64_t base = 2; base <= kLastBase; ++base) {
    __uint128_t power = base;
    for (int64_t degree = 2; degree <= limit && power < target; ++degree) {
      power *= base;
      if (power != target) continue;
      lines += std::to_string(base) + "^" + std::to_string(degree) + "=" + std::to_string(target);
      lines += "\n";
    }
  }
  return lines;
}

}  // namespace

int main(int argc, char** argv) {
  kit::Generator gen(argc, argv);
  const uint64_t target = make_target(gen);
  const int64_t limit = gen.integer("limit");
  if (target < 2 || target >= kTargetLimit) kit::fail("N must be from 2 to 2^63 - 1");
  gen.input("input.txt", std::to_string(target) + "\n" + std::to_string(limit) + "\n");
  gen.expected("out.txt", gen.timed([&] { return reference(target, limit); }));
}
