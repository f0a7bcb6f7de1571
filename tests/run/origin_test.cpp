#include "run/origin.h"

#include <gmock/gmock.h>

#include <numeric>

#include "run/dependence.h"
#include "run/recoding_trial.h"
#include "run/relay.h"
#include "run/self_check.h"
#include "run/unset_trials.h"

namespace warpgrade::run {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

struct Traced {
  std::vector<bool> host;
  std::vector<size_t> tried;
};

Traced trace(const std::vector<Suspect>& suspects, const std::vector<bool>& changes) {
  Traced traced;
  traced.host = find_host_work(suspects, 1, [&](size_t index) {
    traced.tried.push_back(index);
    return changes[index];
  });
  return traced;
}

TEST(Origin, KernelsOwnBytesNeedNoTrial) {
  const Traced traced = trace({{100, true}, {1}}, {false, false});
  EXPECT_THAT(traced.host, ElementsAre(false, false));
  EXPECT_THAT(traced.tried, IsEmpty());
}

TEST(Origin, EachLargeCaseAnswersForItselfAndSmallOnesFollow) {
  EXPECT_THAT(trace({{100}, {100}, {1}, {0}}, {true, false, false, false}).host,
              ElementsAre(false, true, false, false));
}

TEST(Origin, ASmallAnswerWithNoExcuseAnswersForItself) {
  const Suspect alone{.cells = 1, .stands_alone = true};
  EXPECT_THAT(trace({alone, alone, {1}}, {true, false, false}).host,
              ElementsAre(false, true, false));
}

TEST(Origin, WhereTheHostMadeMostAnswersOnlyKernelsOwnBytesEarn) {
  EXPECT_THAT(trace({{100}, {100}, {100}, {100, true}, {1, true}}, {false, false, false}).host,
              ElementsAre(true, true, true, false, true));
}

TEST(Origin, OfCostlyCasesOnlyTheCheapestIsTried) {
  const Suspect costly{.cells = 100, .always_tried = false, .cost = 9};
  const Suspect cheaper{.cells = 100, .always_tried = false, .cost = 5};
  EXPECT_THAT(trace({costly, cheaper}, {true, true}).tried, ElementsAre(1));
  EXPECT_THAT(trace({costly, cheaper}, {true, false}).host, ElementsAre(false, true));
}

TEST(Origin, WhereNothingCanTellAnyKernelWillDo) {
  EXPECT_THAT(trace({{0}, {.no_kernel_ran = true}, {.cells = 99, .can_be_tried = false}}, {}).host,
              ElementsAre(false, true, false));
}

bool changed(const std::vector<int>& expected, const std::vector<int>& got,
             const std::vector<formats::Array>& inputs = {}) {
  const auto array = formats::Array::of(expected);
  return TellingCells(array, inputs).changed_in(array, formats::Array::of(got), {});
}

std::vector<int> counting_from(int first) {
  std::vector<int> values(100);
  std::iota(values.begin(), values.end(), first);
  return values;
}

TEST(TellingCells, AFewCellsOrOneShiftAreNotTheAnswer) {
  std::vector<int> got = counting_from(1);
  std::fill_n(got.begin(), 24, 0);
  EXPECT_FALSE(changed(counting_from(1), got));
  got[24] = 0;
  EXPECT_TRUE(changed(counting_from(1), got));
  EXPECT_FALSE(changed(counting_from(1), counting_from(8)));
}

TEST(TellingCells, AKernelNeedNotTouchZerosABackgroundOrTheInput) {
  for (const auto& [untouched, written] : {std::pair(0, 5), {255, 5}, {1, 0}}) {
    std::vector<int> expected(100, untouched);
    expected[3] = written;
    EXPECT_TRUE(changed(expected, std::vector<int>(100, untouched))) << untouched;
  }
  std::vector<int> updated = counting_from(1);
  updated[7] = -1;
  EXPECT_TRUE(changed(updated, counting_from(1), {formats::Array::of(counting_from(1))}));
}

TEST(Relay, CountsOnlyInputsThatKernelsCannotDoWithout) {
  const auto least = [](const std::vector<float>& values, uint64_t answer_cells) {
    return least_bytes_of({formats::Array::of(values)}, answer_cells);
  };
  EXPECT_EQ(least({0.5, 1, 2}, 3), 12);
  EXPECT_EQ(least({255, 0, 2}, 2), 3);
  EXPECT_EQ(least({0, 1, 0, 1, 0, 1, 0, 1}, 8), 1);
  EXPECT_EQ(least({0, 0, 0, 0.5, 0, 0, 0}, 7), 12);
  EXPECT_EQ(least({0.5, 1, 2, 3}, 2), 0);  // one of two columns may be enough
  EXPECT_EQ(least({0.5}, 2), 0);           // it may be an argument
}

TEST(UnsetTrials, ATimerIsNoChangeOfOutput) {
  EXPECT_TRUE(prints_otherwise("sum=12 in 3ms", "sum=12 in 4ms", "sum=1600085867 in 3ms"));
  EXPECT_TRUE(prints_otherwise("PASSED", "PASSED", "FAILED"));
  EXPECT_FALSE(prints_otherwise("sum=12 in 3ms", "sum=12 in 3ms", "sum=12 in 9ms"));
  EXPECT_FALSE(prints_otherwise("took 31007 ns", "took 30950 ns", "took 99000 ns"));
}

TEST(SelfCheck, NeedsStatusZeroAndTheRightWords) {
  const lab::Case test{.must_print = {"^Success"}, .must_not_print = {"mismatch at [0-9]+"}};
  const auto failure = [&](const sandbox::Outcome& outcome) {
    return failure_of_self_check(test, {outcome}).value_or(Finding{}).message;
  };
  EXPECT_EQ(failure({.output = std::string(1 << 20, 'x') + "\r\nSuccess!\r\n"}), "");
  EXPECT_THAT(failure({.output = "No Success"}), testing::HasSubstr("matches '^Success'"));
  EXPECT_THAT(failure({.output = "Success", .errors = "mismatch at 3"}),
              testing::HasSubstr("printed \"mismatch at 3\""));
  EXPECT_THAT(failure({.exit_code = 1, .output = "Success"}), testing::HasSubstr("status 1"));
  EXPECT_NE(failure({.end = sandbox::End::signalled, .output = "Success"}), "");
}

TEST(Recoding, IsFoundInAnyColumnOrBlockOfTheInput) {
  constexpr size_t kCells = 100;
  std::vector<double> numbers(2 + 3 * kCells);
  for (size_t i = 0; i < numbers.size(); ++i) numbers[i] = static_cast<double>(i * i * i % 1009);
  const auto is_found = [&](const auto& cell) {
    std::vector<float> answer(kCells);
    for (size_t i = 0; i < kCells; ++i) answer[i] = static_cast<float>(cell(i));
    return may_be_recoding_of(numbers, formats::Array::of(answer));
  };
  EXPECT_TRUE(is_found([&](size_t i) { return 1.8 * numbers[4 + 3 * i] + 32; }));
  EXPECT_TRUE(is_found([&](size_t i) { return -numbers[2 + 2 * kCells + i]; }));
  EXPECT_TRUE(is_found([&](size_t i) { return numbers[kCells + 1 - i]; }));
  EXPECT_FALSE(is_found([&](size_t i) { return numbers[i] + numbers[kCells + i]; }));
  EXPECT_FALSE(is_found([&](size_t i) { return numbers[i] * numbers[i]; }));
}

}  // namespace
}  // namespace warpgrade::run
