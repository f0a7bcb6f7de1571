#include "model/json.h"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/files.h"
#include "support/sample_result.h"

namespace warpgrade::model {
namespace {

using test::sample_result;
using ::testing::HasSubstr;

std::string refusal_of(std::string_view text) {
  try {
    parse_result(text, "old.json");
  } catch (const UsageError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(ResultJson, ReadsBackWhatItWrote) {
  Result result = sample_result();
  result.shard = Shard{2, 3};
  result.submissions[0].exit_status = 0;
  result.submissions[0].speed[0].seconds = 1.5e-4;
  EXPECT_EQ(parse_result(to_json(result), ""), result);

  Submission& second = result.submissions.emplace_back(Submission{.status = Status::pending});
  second.hand_in = {.platform = "Moodle", .documents = {{"a.pdf", "d/a.pdf"}}, .members = {{"A"}}};
  second.machine = {Status::ungraded, 1, 2, 3};
  second.manual = {{.name = "report", .machine_score = 0}};
  second.changes = {{"total", std::nullopt, 5, "appeal"}};
  second.lateness = {"due", "then", 2, 10};
  result.deadline = {"due", "UTC", 60, 0.1, 0.5};
  result.adjustments = {{"A", "total", "5", "appeal", 2, "a", "total"}};
  result.moves = {{1, "a", "1 / 2", "2 / 2", "why"}};
  result.similar = {{"a", "b", 0.5, true, {{0, 1, 2}}, {{1, 3, 4}}}};
  EXPECT_EQ(parse_result(to_json(result), ""), result);
}

TEST(ResultJson, HasThePromisedFields) {
  const auto json = nlohmann::json::parse(to_json(sample_result()));
  EXPECT_EQ(json["schema"], 1);
  EXPECT_EQ(json["lab"], "histogram");
  EXPECT_EQ(json["backend"], "cpu");
  const auto& work = json["submissions"][0];
  EXPECT_EQ(work["id"], "student-01");
  EXPECT_EQ(work["status"], "graded");
  EXPECT_EQ(work["score"].dump(), "5");
  EXPECT_EQ(work["max_score"], 40);
  EXPECT_EQ(work["tests"][0]["verdict"], "failed");
  EXPECT_EQ(work["rules"][0]["name"], "private-bins");
  EXPECT_TRUE(work["speed"][0].at("seconds").is_null());
  EXPECT_TRUE(work["speed"][0].at("baseline_seconds").is_null());
  const auto& finding = work["findings"][0];
  EXPECT_EQ(finding["kind"], "shared-race");
  EXPECT_EQ(finding["severity"], "error");
  EXPECT_EQ(finding["file"], "lab.cu");
  EXPECT_EQ(finding["line"], 4);
  EXPECT_EQ(finding["related"][0]["line"], 2);
}

// Never regenerate this file: it stands for the results that instructors have stored.
TEST(ResultJson, OpensAVersion1Result) {
  const Result result =
      parse_result(read_file(WARPGRADE_SOURCE_DIR "/tests/model/version-1.json"), "");
  EXPECT_EQ(result, sample_result());
}

// The first release wrote this one, for a racy program.
TEST(ResultJson, KeepsEveryFieldThatTheFirstReleaseStored) {
  const std::string text = read_file(WARPGRADE_SOURCE_DIR "/tests/model/first-release.json");
  const nlohmann::json stored = nlohmann::json::parse(text).flatten();
  const nlohmann::json kept = nlohmann::json::parse(to_json(parse_result(text, ""))).flatten();
  ASSERT_GT(stored.size(), 100);
  for (const auto& field : stored.items()) {
    EXPECT_EQ(kept.value(field.key(), nlohmann::json("lost")), field.value()) << field.key();
  }
}

TEST(ResultJson, NeedsOnlyTheCoreFieldsAndIgnoresUnknownOnes) {
  const Result result = parse_result(R"({"schema": 1, "later": [1], "submissions": [
      {"id": "a", "status": "graded", "score": 5.5, "max_score": 10,
       "findings": [{"kind": "leak", "severity": "warning", "line": null}]}]})",
                                     "");
  EXPECT_EQ(result.submissions.at(0).score, 5.5);
  EXPECT_EQ(result.submissions.at(0).findings.at(0).kind, Kind::leak);
}

TEST(ResultJson, RefusesANewerSchema) {
  EXPECT_EQ(refusal_of(R"({"schema": 2, "submissions": "changed"})"),
            "old.json has schema 2, and this Warpgrade reads up to schema 1: open it with a newer "
            "version");
}

TEST(ResultJson, NamesWhatIsWrong) {
  EXPECT_THAT(refusal_of(""), HasSubstr("old.json is not a Warpgrade result"));
  EXPECT_THAT(refusal_of("[1]"), HasSubstr("'schema' is missing"));
  EXPECT_THAT(refusal_of(R"({"schema": 1, "submissions": [{"id": "a", "status": "graded"}]})"),
              HasSubstr("submissions: 'score' is missing"));
  EXPECT_THAT(refusal_of(R"({"schema": 1, "submissions": [{"id": "a", "status": "fine"}]})"),
              HasSubstr("status: unknown value 'fine'"));
  Result result = sample_result();
  result.submissions[0].tests[0].picture->columns = 3;
  EXPECT_THAT(refusal_of(to_json(result)), HasSubstr("the picture of 'small' has the wrong size"));
}

TEST(ResultJson, SurvivesInvalidUtf8AndControlBytes) {
  Result result = sample_result();
  result.submissions[0].id = std::string("a\xff\0\x1b\"", 5);
  EXPECT_EQ(parse_result(to_json(result), "").submissions[0].id,
            std::string("a\xef\xbf\xbd\0\x1b\"", 7));
}

TEST(Json, RefusesImpossiblePointsAndEndlessNesting) {
  const auto refusal = [](const std::string& submissions) -> std::string {
    try {
      parse_result(R"({"schema": 1, "submissions": [)" + submissions + R"(], "lab": "x"})", "r");
    } catch (const UsageError& error) {
      return error.what();
    }
    return "accepted";
  };
  const std::string ann = R"({"id": "ann", "status": "graded", "max_score": 110, "score": )";
  using testing::HasSubstr;
  EXPECT_EQ(refusal(ann + "110}"), "accepted");
  EXPECT_THAT(refusal(ann + "1100}"), HasSubstr("'ann' has 1100 of 110 points"));
  EXPECT_THAT(refusal(ann + "-1}"), HasSubstr("-1 of 110"));
  EXPECT_THAT(refusal(ann + "1}," + ann + "2}"), HasSubstr("twice"));
  EXPECT_THAT(refusal(std::string(1'000'000, '[') + std::string(1'000'000, ']')),
              HasSubstr("nested"));
}

}  // namespace
}  // namespace warpgrade::model
