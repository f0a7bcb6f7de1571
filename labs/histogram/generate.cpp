// Parameters: n values; their pattern; and for half-rare and skewed, the count of one heavy bin.

#include <kit/generator.h>

namespace {

constexpr uint32_t kBins = 4096;
constexpr uint32_t kFull = 127;

using Values = std::vector<uint32_t>;

/// What a pattern fixes: some bins' exact counts, and the bins that share all other values.
struct Plan {
  std::vector<size_t> exact_counts;
  uint32_t shared_bins = 0;
};

Plan plan_for(const std::string& pattern, kit::Generator& gen) {
  if (pattern == "uniform") return {{}, kBins};
  if (pattern == "one-bin") return {{}, 1};
  if (pattern == "around-127") return {{126, 127, 128, 129, 256}, kBins - 5};
  // So thinly spread that a block with half the input still sees fewer than 127 of each.
  if (pattern == "scattered") return {{126, 127, 128, 140, 160, 180}, kBins - 6};
  if (pattern != "half-rare" && pattern != "skewed") kit::fail("unknown pattern " + pattern);
  // A long uniform input fills every bin, and a constant would pass. Rare bins need all of it read.
  Plan plan{{static_cast<size_t>(gen.integer("heavy", 0))}, kBins / 2};
  while (plan.exact_counts.size() < kBins / 2) plan.exact_counts.push_back(gen.random.below(kFull));
  return plan;
}

Values make_values(kit::Generator& gen) {
  const size_t count = gen.integer("n");
  const std::string pattern = gen.text("pattern", "uniform");
  Values values(count);
  if (pattern == "ends") {
    for (uint32_t& value : values) value = gen.random.below(2) * (kBins - 1);
    return values;
  }

  Values bins(kBins);
  for (uint32_t bin = 0; bin < kBins; ++bin) bins[bin] = bin;
  gen.random.shuffle(bins);
  const Plan plan = plan_for(pattern, gen);
  Values exact;
  for (size_t i = 0; i < plan.exact_counts.size(); ++i) {
    exact.insert(exact.end(), plan.exact_counts[i], bins[kBins - 1 - i]);
  }
  if (exact.size() > count) kit::fail("n is too small for the pattern " + pattern);

  const bool skewed = pattern == "skewed";
  const size_t shared = count - exact.size();
  for (size_t i = 0; i < shared; ++i) {
    const uint32_t reach = skewed ? plan.shared_bins >> gen.random.below(12) : plan.shared_bins;
    values[i] = bins[gen.random.below(reach)];
  }
  // The last steps of a shuffle: the values before them are in random order already.
  for (size_t i = shared; i < count; ++i) {
    values[i] = exact[i - shared];
    std::swap(values[i], values[gen.random.below(i + 1)]);
  }
  return values;
}

Values reference(const Values& values) {
  std::vector<uint64_t> counts(kBins);
  for (const uint32_t value : values) ++counts[value];
  Values bins(kBins);
  for (uint32_t bin = 0; bin < kBins; ++bin) bins[bin] = counts[bin] < kFull ? counts[bin] : kFull;
  return bins;
}

}  // namespace

int main(int argc, char** argv) {
  kit::Generator gen(argc, argv);
  const Values values = make_values(gen);
  gen.input("input.raw", values);
  gen.expected("output.raw", gen.timed([&] { return reference(values); }));
}
