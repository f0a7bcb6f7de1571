#include "run/schedule.h"

#include <gmock/gmock.h>

#include <atomic>

namespace warpgrade::run {
namespace {

constexpr uint64_t kEndless = UINT64_MAX;

struct Simulated {
  std::vector<bool> timed_out;
  uint64_t instructions = 0;
};

/// A program that needs so many instructions in each case, where each case allows 1,000.
Simulated simulate(const std::vector<uint64_t>& needs, int jobs) {
  std::atomic<uint64_t> spent = 0;
  const std::vector<lab::Limits> limits(needs.size(), {.instructions = 1000});
  Simulated simulated;
  for (const model::CaseEvidence& evidence :
       run_cases(limits, jobs, [&](size_t index, const lab::Limits& allowed) {
         spent += std::min(needs[index], allowed.instructions);
         model::CaseEvidence evidence;
         if (needs[index] > allowed.instructions) evidence.findings = {{.kind = Kind::timeout}};
         return evidence;
       })) {
    simulated.timed_out.push_back(has_error(evidence, Kind::timeout));
  }
  simulated.instructions = spent;
  return simulated;
}

TEST(Schedule, AQuickProgramRunsOnce) { EXPECT_EQ(simulate({10, 20, 100}, 2).instructions, 130); }

TEST(Schedule, AnEndlessProgramUsesThreeWholeBudgets) {
  const Simulated simulated = simulate(std::vector(10, kEndless), 4);
  EXPECT_THAT(simulated.timed_out, ::testing::Each(true));
  EXPECT_EQ(simulated.instructions, 10 * 100 + 3 * 1000);
}

TEST(Schedule, SoDoesOneThatEndsOnlyOnATrivialCase) {
  std::vector needs(10, kEndless);
  needs.front() = 5;
  EXPECT_EQ(simulate(needs, 4).instructions, 5 + 9 * 100 + 3 * 1000);
}

TEST(Schedule, ASlowProgramGetsItsWholeBudgetWithAnyJobCount) {
  for (const int jobs : {1, 8}) {
    EXPECT_THAT(simulate({999, 1000, 500, 1001}, jobs).timed_out,
                ::testing::ElementsAre(false, false, false, true));
    EXPECT_THAT(simulate({kEndless, kEndless, 50, 900}, jobs).timed_out,
                ::testing::ElementsAre(true, true, false, false));
    EXPECT_THAT(simulate({kEndless, kEndless, kEndless, 50, 900}, jobs).timed_out,
                ::testing::ElementsAre(true, true, true, false, false));
  }
}

TEST(Schedule, AFailureOfOursIsNotSwallowed) {
  const auto failing = [](size_t, const lab::Limits&) -> model::CaseEvidence {
    throw std::runtime_error("disk");
  };
  EXPECT_THROW(run_cases(std::vector<lab::Limits>(3), 2, failing), std::runtime_error);
}

}  // namespace
}  // namespace warpgrade::run
