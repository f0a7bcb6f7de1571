// What the shipped labs' data must be like for their cases to tell right from nearly right.

#include <cmath>
#include <numeric>
#include <random>

#include "../../labs/ising/supplied/MT.h"
#include "compare/compare.h"
#include "formats/data_file.h"
#include "lab/case_data.h"
#include "lab/catalog.h"
#include "lab/scratch_lab.h"

namespace warpgrade::lab {
namespace {

using ShippedLabs = ScratchLab;
using formats::Array;
using formats::ElementType;

Lab shipped(std::string_view name) { return find_lab(name, {kSourceDir / "labs"}); }

TEST_F(ShippedLabs, EachHasAStatementAStarterAndSolutionsOfBothKinds) {
  const std::vector<fs::path> folders = lab_folders({kSourceDir / "labs"});
  EXPECT_GE(folders.size(), 5U);
  for (const fs::path& folder : folders) {
    const Lab lab = load_lab(folder);
    EXPECT_FALSE(lab.statement.empty() || lab.assignment.starter.empty()) << lab.name;
    const auto wrong = [](const Solution& solution) { return solution.finding.has_value(); };
    EXPECT_TRUE(std::ranges::any_of(lab.solutions, wrong)) << lab.name;
    EXPECT_FALSE(std::ranges::all_of(lab.solutions, wrong)) << lab.name;
  }
}

// Courses have copied these files, so they are never brought up to date.
TEST_F(ShippedLabs, AsTheFirstReleaseWroteThemStillOpen) {
  fs::copy(kSourceDir / "labs", root() / "labs", fs::copy_options::recursive);
  std::map<std::string, std::string> summaries;
  for (const fs::path& spec : fs::directory_iterator(kVersionOne / "../first-release")) {
    const Lab lab = load_lab(put("labs" / spec.stem() / "lab.yaml", read_file(spec)).parent_path());
    double points = 0;
    for (const Case& test : lab.cases) points += test.points;
    for (const Rule& rule : lab.rules) points += rule.points;
    summaries[lab.name] = std::to_string(std::lround(points)) + " " + lab.kernel_work.text();
  }
  EXPECT_EQ(summaries.size(), 7);
  EXPECT_EQ(summaries["knn-folds"], "110 ");
  EXPECT_THAT(summaries["histogram"], ::testing::StartsWith("110 input_bytes_read >= "));
  EXPECT_THAT(summaries["ising"], ::testing::EndsWith("result_bytes_returned >= steps / 4"));
}

TEST_F(ShippedLabs, HistogramCasesHoldTheCountsThatTheyClaim) {
  const Lab lab = shipped("lab7");
  const auto counts_in = [&](std::string_view name) {
    const Array input =
        formats::read_array(case_data(lab, lab.case_named(name)).inputs[0], ElementType::uint32);
    std::vector<int> counts(4096);
    for (const uint32_t value : input.values<uint32_t>()) ++counts.at(value);
    return counts;
  };
  EXPECT_THAT(counts_in("around-127"), ::testing::IsSupersetOf({126, 127, 128, 256}));
  EXPECT_THAT(counts_in("one-bin"), ::testing::Contains(2050));
  const std::vector<int> ends = counts_in("first-and-last-bin");
  EXPECT_EQ(ends.front() + ends.back(), 151);
  EXPECT_LT(std::max(ends.front(), ends.back()), 127);
  const std::vector<int> across = counts_in("across-blocks");
  EXPECT_EQ(std::ranges::max(across), 180);
  const std::vector<int> large = counts_in("large");
  EXPECT_THAT(large, ::testing::Contains(65540));
  EXPECT_GE(std::ranges::count_if(large, [](int count) { return count < 127; }), 2047);
}

float to_half_precision(float value) {
  int exponent = 0;
  const float fraction = std::frexp(value, &exponent);
  return std::ldexp(std::nearbyint(fraction * 2048), exponent - 11);
}

/// One matmul case, to try ways of computing it.
class ProductTrial {
 public:
  explicit ProductTrial(const CaseData& data)
      : a_(formats::read_array(data.inputs[0], ElementType::float32)),
        b_(formats::read_array(data.inputs[1], ElementType::float32)),
        expected_(formats::read_array(data.expected[0], ElementType::float32)),
        bounds_(formats::read_array(data.bounds[0])) {}

  /// `sum` gets the products of one cell, whose factors have been through `load`.
  bool passes(
      const std::function<float(std::vector<float>&)>& sum,
      float (*load)(float) = [](float value) { return value; }) const {
    const size_t inner = a_.shape().at(1);
    const size_t cols = b_.size() / inner;
    const float* a = a_.values<float>().data();
    const float* b = b_.values<float>().data();
    std::vector<float> cells(expected_.size());
    std::vector<float> terms(inner);
    for (size_t cell = 0; cell < cells.size(); ++cell) {
      for (size_t i = 0; i < inner; ++i) {
        terms[i] = load(a[cell / cols * inner + i]) * load(b[i * cols + cell % cols]);
      }
      cells[cell] = sum(terms);
    }
    return !compare::compare_arrays(expected_, Array::of(cells), {.bounds = &bounds_});
  }

 private:
  Array a_, b_, expected_, bounds_;
};

TEST_F(ShippedLabs, MatmulBoundsPassAnyOrderAndFailLesserPrecision) {
  const Lab lab = shipped("matmul");
  const auto in_order = [](std::vector<float>& terms) {
    return std::accumulate(terms.begin(), terms.end(), 0.0F);
  };
  // All the negative terms first: the running sum, and so its rounding, grows as large as it can.
  const auto worst_order = [&](std::vector<float>& terms) {
    std::ranges::sort(terms);
    return in_order(terms);
  };
  for (const Case& test : lab.cases) {
    if (test.name == "large") continue;  // too slow without optimisation
    SCOPED_TRACE(test.name);
    const ProductTrial trial(case_data(lab, test, SecretSeed("any")));
    EXPECT_TRUE(trial.passes(in_order));
    EXPECT_TRUE(trial.passes(worst_order));
    EXPECT_FALSE(trial.passes(in_order, to_half_precision));
    EXPECT_FALSE(trial.passes([&](auto& terms) { return to_half_precision(in_order(terms)); }));
    EXPECT_FALSE(trial.passes([](auto&) { return 0.0F; }));
    EXPECT_FALSE(trial.passes([](auto&) { return NAN; }));
  }
}

TEST_F(ShippedLabs, PowerSearchHasAMatchThatOnlyWrappingFinds) {
  const Lab lab = shipped("power-search");
  const CaseData data = case_data(lab, lab.case_named("wraps-around"));
  uint64_t wrapped = 1;
  for (int degree = 0; degree < 7; ++degree) wrapped *= 997;
  EXPECT_EQ(read_file(data.inputs[0]), std::to_string(wrapped) + "\n100\n");
  EXPECT_EQ(read_file(data.expected[0]), "");
}

TEST(MersenneTwister, DrawsWhatTheStandardLibraryDraws) {
  for (const uint32_t seed : {0U, 1U, 5489U, 0xffffffffU}) {
    std::mt19937 standard(seed);
    init_genrand(seed);
    for (int draw = 0; draw < 2000; ++draw) ASSERT_EQ(genrand_int32(), standard());
    EXPECT_EQ(genrand_real1(), standard() / 4294967295.0);
  }
}

}  // namespace
}  // namespace warpgrade::lab
