#include "model/result.h"

#include <gmock/gmock.h>

#include "model/json.h"
#include "support/sample_result.h"

namespace warpgrade::model {
namespace {

TEST(WithholdSecrets, LeavesOnlyVerdictsAndPoints) {
  Result result = test::sample_result();
  Submission& work = result.submissions[0];
  work = withhold_secrets(work);
  EXPECT_THAT(to_json(result), ::testing::Not(::testing::HasSubstr("31337")));
  EXPECT_EQ(work.tests[2].verdict, Verdict::failed);
  EXPECT_EQ(work.tests[2].max_score, 10);
  EXPECT_EQ(work.tests[0], test::sample_result().submissions[0].tests[0]);
  EXPECT_EQ(withhold_secrets(work), work);
}

TEST(WithholdSecrets, GivesEachFailedSecretTestOneBareError) {
  const Submission work = withhold_secrets(test::sample_result().submissions[0]);
  ASSERT_EQ(work.findings.size(), 3);
  EXPECT_THAT(work.findings[1].tests, ::testing::ElementsAre("large"));
  EXPECT_EQ(work.findings[2].kind, Kind::crash);
  EXPECT_EQ(work.findings[2].severity, Severity::error);
  EXPECT_THAT(work.findings[2].tests, ::testing::ElementsAre("hidden"));
}

TEST(IsClean, NeedsFullPointsAndNoError) {
  Submission work{.score = 10, .max_score = 10};
  work.findings.push_back({{.kind = Kind::leak, .severity = Severity::warning}});
  EXPECT_TRUE(is_clean(work));
  work.findings[0].severity = Severity::error;
  EXPECT_FALSE(is_clean(work));
  EXPECT_FALSE(is_clean({.score = 9.5, .max_score = 10}));
  EXPECT_FALSE(is_clean({.status = Status::ungraded}));
}

TEST(FormatPoints, DropsNeedlessDigits) {
  EXPECT_EQ(format_points(0), "0");
  EXPECT_EQ(format_points(100), "100");
  EXPECT_EQ(format_points(7.5), "7.5");
  EXPECT_EQ(format_points(10.0 / 3), "3.33");
}

}  // namespace
}  // namespace warpgrade::model
