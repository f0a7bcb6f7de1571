// Parameters: n values, of which about `percent` in a hundred are positive.

#include <kit/generator.h>

int main(int argc, char** argv) {
  kit::Generator gen(argc, argv);
  std::vector<int32_t> values(gen.integer("n"));
  const auto percent = static_cast<uint64_t>(gen.integer("percent"));
  for (int32_t& value : values) {
    const bool is_kept = gen.random.below(100) < percent;
    const auto size = static_cast<int32_t>(gen.random.below(is_kept ? 9999 : 4));
    value = is_kept ? size + 1 : -size;
  }
  // The answer is never empty, and a count that leaves out the last flag shows.
  values.back() = 1 + static_cast<int32_t>(gen.random.below(9999));
  gen.input("input.raw", values);
  gen.expected("output.raw", gen.timed([&] {
    std::vector<int32_t> kept;
    for (const int32_t value : values) {
      if (value > 0) kept.push_back(value);
    }
    return kept;
  }));
}
