#include "run/schedule.h"

#include <gmock/gmock.h>

#include <mutex>

namespace warpgrade::run {
namespace {

TEST(Schedule, EachCaseRunsOnceAndSecretOnesCanWaitForTheRest) {
  const lab::Case open{.limits = {.instructions = 10}};
  lab::Case secret{.limits = {.instructions = 1000}};
  secret.secret = true;
  const auto order = [&](int jobs, bool secrets_last) {
    std::mutex mutex;
    std::vector<size_t> ran;
    run_cases({&open, &secret, &open, &open, &open}, jobs, secrets_last, [&](size_t index) {
      const std::scoped_lock lock(mutex);
      ran.push_back(index);
      return model::CaseEvidence{.findings = {{.kind = Kind::timeout}}};
    });
    return ran;
  };
  EXPECT_THAT(order(1, false), ::testing::ElementsAre(1, 0, 2, 3, 4));
  EXPECT_EQ(order(8, true).at(4), 1);
}

TEST(Schedule, AFailureOfOursIsNotSwallowed) {
  const auto failing = [](size_t) -> model::CaseEvidence { throw std::runtime_error("disk"); };
  const lab::Case test;
  EXPECT_THROW(run_cases({&test, &test, &test}, 2, false, failing), std::runtime_error);
}

}  // namespace
}  // namespace warpgrade::run
