#include "score/score.h"

#include <gmock/gmock.h>

namespace warpgrade::score {
namespace {

using model::Verdict;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

Finding error_at(Kind kind, int line = 0) { return {kind, Severity::error, {"a.cu", line}}; }

/// Two cases of 10 points and a rule of 5, all earned until a test spoils something.
class Score : public ::testing::Test {
 protected:
  Score() {
    lab.cases = {{.name = "first", .points = 10}, {.name = "second", .points = 10}};
    lab.kernel_work = lab::Condition("launches > 0");
    lab.rules = {{.name = "shared",
                  .points = 5,
                  .cases = {"second"},
                  .require = lab::Condition("shared_loads > 0")}};
    const Profile working{{{.name = "k", .launches = 1, .counters = {.shared_loads = 1}}}};
    evidence.built = true;
    evidence.cases = {{.name = "first", .output_right = true, .profile = working},
                      {.name = "second", .output_right = true, .profile = working}};
  }

  void spoil_output(size_t index, std::vector<Finding> findings) {
    evidence.cases[index].output_right = false;
    evidence.cases[index].findings = std::move(findings);
  }

  model::Submission score() const {
    lab::Plan plan{.measures_speed = timed};
    for (const lab::Case& test : lab.cases) {
      const bool skipped = test.backend == lab::Backend::gpu || (test.secret && !has_seed);
      plan.entries.push_back({&test, skipped ? "cannot run here" : ""});
    }
    return score_evidence(lab, plan, evidence);
  }

  std::vector<Kind> kinds() const {
    std::vector<Kind> all;
    for (const model::Fault& fault : score().findings) all.push_back(fault.kind);
    return all;
  }

  lab::Lab lab;
  bool has_seed = false;
  bool timed = false;
  model::Evidence evidence;
};

TEST_F(Score, ARightProgramGetsEverythingDespiteAWarning) {
  evidence.cases[0].findings = {{.kind = Kind::leak, .severity = Severity::warning}};
  EXPECT_EQ(score().score, 25);
  EXPECT_TRUE(model::is_clean(score()));
}

TEST_F(Score, ARightOutputWithErrorsKeepsHalfHoweverMany) {
  evidence.cases[0].findings = {error_at(Kind::shared_race, 3), error_at(Kind::out_of_bounds, 4)};
  const model::Test test = score().tests[0];
  EXPECT_EQ(test.verdict, Verdict::failed);
  EXPECT_EQ(test.score, 5);
  EXPECT_EQ(test.note, "right output, but shared-race at line 3");
}

TEST_F(Score, ALabSetsSeverityAndCost) {
  lab.findings[Kind::leak] = {Severity::error, 0.1};
  lab.findings[Kind::shared_race] = {Severity::warning};
  evidence.cases[0].findings = {{.kind = Kind::leak, .severity = Severity::warning}};
  evidence.cases[1].findings = {error_at(Kind::shared_race, 3)};
  EXPECT_EQ(score().tests[0].score, 9);
  EXPECT_EQ(score().tests[1].verdict, Verdict::passed);
}

TEST_F(Score, NoPolicyLetsAMissingAnswerPass) {
  lab.findings[Kind::no_output] = lab.findings[Kind::crash] = {Severity::warning};
  spoil_output(0, {error_at(Kind::crash, 7), error_at(Kind::no_output)});
  spoil_output(1, {error_at(Kind::output_limit)});
  EXPECT_EQ(score().score, 0);
  EXPECT_THAT(kinds(), ElementsAre(Kind::output_limit, Kind::no_output, Kind::crash));
}

TEST_F(Score, HostWorkEarnsNothing) {
  evidence.cases[0].profile = Profile{};
  evidence.cases[1].profile.reset();
  EXPECT_EQ(score().score, 0);
  ASSERT_THAT(kinds(), ElementsAre(Kind::no_kernel));
  EXPECT_THAT(score().findings[0].tests, ElementsAre("first", "second"));
}

TEST_F(Score, TracedHostWorkEarnsNothingUnlessTheLabAllowsIt) {
  evidence.cases[0].host_work = "no kernel ran";
  EXPECT_EQ(score().score, 15);
  lab.needs_kernels = false;
  EXPECT_EQ(score().score, 25);
}

TEST_F(Score, AWrongAnswerShowsTheSmallestCaseAndEveryHint) {
  lab.cases[0].hint = "Mind the edge.";
  lab.cases[1] = {.name = "second", .about = "one value", .hint = "Mind the overflow."};
  spoil_output(0, {{.kind = Kind::wrong_answer, .message = "large"}});
  spoil_output(1, {{.kind = Kind::wrong_answer, .message = "small"}});
  evidence.cases[0].sizes.inputs = 100;
  evidence.cases[1].input = "in.raw is \"1 / 7\"";
  const model::Fault fault = score().findings.at(0);
  EXPECT_EQ(fault.message, "small");
  EXPECT_THAT(fault.tests, ElementsAre("second", "first"));
  EXPECT_EQ(fault.hint,
            "The smallest failing case is 'second' (one value). Its input: in.raw is "
            "\"1 / 7\". Mind the overflow. For 'first': Mind the edge.");
}

TEST_F(Score, AWarningThatComesWithEachWrongAnswerLeads) {
  const Finding wrong{.kind = Kind::wrong_answer};
  const auto warning = [](Kind kind) {
    return Finding{.kind = kind, .severity = Severity::warning, .place = {"a.cu", 3}};
  };
  spoil_output(
      0, {wrong, warning(Kind::leak), warning(Kind::api_error), warning(Kind::divergent_barrier)});
  spoil_output(1, {wrong, warning(Kind::leak), warning(Kind::divergent_barrier)});
  std::vector<Kind> kinds;
  for (const model::Fault& fault : score().findings) kinds.push_back(fault.kind);
  EXPECT_THAT(
      kinds, ElementsAre(Kind::divergent_barrier, Kind::wrong_answer, Kind::leak, Kind::api_error));
}

TEST_F(Score, ARuleIsJudgedOnTheLaunchesThatMadeTheAnswer) {
  const auto earns = [&](const char* condition, std::vector<LaunchProfile> launches) {
    lab.rules[0].require = lab::Condition(condition);
    evidence.cases[1].profile->launches = std::move(launches);
    evidence = model::parse_evidence(to_json(evidence)).value();
    return score().rules.at(0).verdict == Verdict::passed;
  };
  const auto launch = [](const char* name, uint64_t work, Counters counters, uint64_t times = 1) {
    return LaunchProfile{
        {.name = name, .launches = 1, .instructions = work, .counters = counters}, {}, times, true};
  };
  const LaunchProfile tiled = launch("tiled", 100, {.global_loads = 10, .shared_loads = 50});
  const LaunchProfile naive = launch("naive", 200, {.global_loads = 90});
  LaunchProfile warm_up = naive;
  warm_up.feeds_answer = false;
  const char* tiling = "shared_loads > 0 and global_loads <= 20";
  EXPECT_TRUE(earns(tiling, {warm_up, tiled}));
  EXPECT_TRUE(earns(tiling, {tiled, tiled, tiled}));
  EXPECT_TRUE(earns(tiling, {tiled, launch("clamp", 5, {.global_loads = 30})}));
  EXPECT_FALSE(earns("shared_loads > 0", {naive, tiled})) << "a token beside the real work";
  EXPECT_TRUE(earns("shared_loads >= 40", {launch("piece", 9, {.shared_loads = 10}, 4)}));
  EXPECT_FALSE(earns("global_loads <= 20", {tiled, launch("other", 5, {.global_loads = 30})}));
  EXPECT_FALSE(earns("launches <= 2", {tiled, tiled, tiled}));
}

TEST_F(Score, NothingThatAProgramDoesShrinksTheMaximum) {
  lab.speed = {{.name = "fast", .points = 20}};
  timed = true;
  evidence.speed = {{{.name = "fast", .verdict = Verdict::ungraded}}};
  evidence.speed[0].flag = "too fast";
  EXPECT_EQ(score().max_score, 45);
  EXPECT_EQ(score().reason, "'fast' needs the instructor's decision: too fast");
  evidence.speed[0].verdict = Verdict::passed;
  evidence.cases[1].profile.reset();
  EXPECT_EQ(score().max_score, 45);
  EXPECT_EQ(score().status, model::Status::ungraded);
}

TEST_F(Score, AWrongAnswerIsNotAccusedOfHostWork) {
  spoil_output(0, {error_at(Kind::wrong_answer)});
  evidence.cases[0].profile = Profile{};
  EXPECT_THAT(kinds(), ElementsAre(Kind::wrong_answer));
}

TEST_F(Score, ACauseLeadsAndReplacesTheBareCrashThatItExplains) {
  spoil_output(0, {error_at(Kind::wrong_answer, 40), error_at(Kind::global_race, 5)});
  spoil_output(1,
               {error_at(Kind::bad_launch, 30), error_at(Kind::crash), error_at(Kind::no_output)});
  EXPECT_THAT(kinds(), ElementsAre(Kind::global_race, Kind::bad_launch, Kind::wrong_answer));
}

TEST_F(Score, ARaceDoesNotExplainAMissingAnswer) {
  spoil_output(0, {error_at(Kind::global_race, 5), error_at(Kind::no_output)});
  EXPECT_THAT(kinds(), ElementsAre(Kind::global_race, Kind::no_output));
}

TEST_F(Score, AFaultShowsOnceWhicheverAccessCameSecond) {
  Finding race = error_at(Kind::shared_race, 10);
  race.related = {{{"a.cu", 8}}};
  evidence.cases[0].findings = {race};
  std::swap(race.place, race.related[0].place);
  evidence.cases[1].findings = {race, error_at(Kind::shared_race, 20)};
  ASSERT_EQ(score().findings.size(), 2);
  EXPECT_EQ(score().findings[0].count, 2);
  EXPECT_THAT(score().findings[0].tests, ElementsAre("first", "second"));
}

TEST_F(Score, ASecretTestNeverLendsItsWordsOrCounts) {
  lab.cases[0].secret = true;
  has_seed = true;
  spoil_output(0, {{.kind = Kind::wrong_answer, .message = "secret", .count = 99}});
  spoil_output(1, {{.kind = Kind::wrong_answer, .message = "public"}});
  EXPECT_EQ(score().findings.at(0).message, "public");
  EXPECT_EQ(score().findings.at(0).count, 1);
  EXPECT_EQ(score().profile->kernels.at(0).launches, 1);
}

TEST_F(Score, ARuleNeedsItsConditionAndTheRightOutput) {
  evidence.cases[1].profile->kernels[0].counters = {};
  EXPECT_EQ(score().rules.at(0).verdict, Verdict::failed);
  EXPECT_THAT(score().rules.at(0).note, HasSubstr("shared_loads is 0"));
  evidence.cases[1].profile = evidence.cases[0].profile;
  spoil_output(1, {error_at(Kind::wrong_answer)});
  EXPECT_EQ(score().rules.at(0).score, 0);
}

TEST_F(Score, WhatCannotBeMeasuredIsLeftOutOfTheMaximum) {
  lab.cases.push_back({.name = "huge", .points = 7, .backend = lab::Backend::gpu});
  lab.cases.push_back({.name = "hidden", .points = 3, .secret = true});
  lab.speed = {{.name = "fast", .points = 20}};
  EXPECT_EQ(score().max_score, 25);
  EXPECT_EQ(score().unmeasured_points, 30);
  EXPECT_EQ(score().tests[2].verdict, Verdict::skipped);
  EXPECT_TRUE(model::is_clean(score()));
}

TEST_F(Score, SpeedPointsRiseInALineAndNeedACorrectProgram) {
  lab.speed = {{.name = "fast", .points = 20, .zero_at = 0.2, .full_at = 0.6}};
  timed = true;
  evidence.speed = {{{.name = "fast", .verdict = Verdict::passed}, 10.0, 3.0}};
  EXPECT_EQ(score().speed.at(0).score, 5);
  evidence.speed[0].seconds = 1;
  EXPECT_EQ(score().speed.at(0).score, 20);
  evidence.cases[0].findings = {error_at(Kind::shared_race, 3)};
  EXPECT_EQ(score().speed.at(0).score, 0);
  EXPECT_EQ(score().speed.at(0).max_score, 20);
}

TEST_F(Score, ACompileErrorFailsEveryTestAndShowsOnce) {
  evidence = {.build_findings = {error_at(Kind::compile_error, 8)}};
  lab.findings[Kind::compile_error] = {Severity::warning, 0.1};
  EXPECT_EQ(score().status, model::Status::graded);
  EXPECT_EQ(score().score, 0);
  EXPECT_EQ(score().max_score, 25);
  EXPECT_THAT(kinds(), ElementsAre(Kind::compile_error));
}

TEST_F(Score, WhatWeLackOrBreakIsUngraded) {
  spoil_output(0, {{.kind = Kind::unsupported, .message = "textures"}, error_at(Kind::no_output)});
  EXPECT_EQ(score().status, model::Status::ungraded);
  EXPECT_EQ(score().reason, "textures");
  EXPECT_THAT(kinds(), ElementsAre(Kind::unsupported));
  evidence = {.failure = "the disk is full"};
  EXPECT_EQ(score().status, model::Status::ungraded);
  EXPECT_EQ(score().tests[1].verdict, Verdict::ungraded);
}

TEST_F(Score, ThirdsAddUp) {
  lab.cases[0].points = lab.cases[1].points = lab.rules[0].points = 100.0 / 3;
  EXPECT_EQ(score().score, score().max_score);
  EXPECT_EQ(score().score, 100);
}

TEST_F(Score, StoredEvidenceScoresTheSame) {
  spoil_output(0, {error_at(Kind::wrong_answer)});
  evidence.cases[0].picture = {model::Picture::Type::grid, 1, 1, 2, 2, {0.25}, {1}};
  evidence.cases[1].sizes = {1, 2, 3, 4};
  lab.rules[0].require = lab::Condition("output_bytes == 4");
  const model::Submission fresh = score();
  evidence = model::parse_evidence(to_json(evidence)).value();
  EXPECT_EQ(score(), fresh);
  EXPECT_FALSE(model::parse_evidence("{\"built\": tr"));
}

}  // namespace
}  // namespace warpgrade::score
