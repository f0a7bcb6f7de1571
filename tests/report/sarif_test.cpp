#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "report/format.h"
#include "report/sample_class.h"

namespace warpgrade::report {
namespace {

TEST(Sarif, PutsEachFindingOnItsLineAndWithholdsSecrets) {
  model::Submission submission = test::student_with_a_secret_test();
  submission.findings[0].place.file = "my lab.cu";
  const std::string text = format_named("--sarif").render(test::class_of({submission}));
  EXPECT_THAT(text, testing::Not(testing::HasSubstr(test::kSecretValue)));
  const nlohmann::json run = nlohmann::json::parse(text).at("runs").at(0);
  const nlohmann::json& race = run.at("results").at(0);
  EXPECT_EQ(run.at("tool").at("driver").at("rules").at(race.at("ruleIndex").get<int>()).at("id"),
            "shared-race");
  EXPECT_EQ(race.at("locations").at(0).at("physicalLocation"),
            nlohmann::json::parse(
                R"({"artifactLocation": {"uri": "my%20lab.cu"}, "region": {"startLine": 3}})"));
  EXPECT_EQ(race.at("relatedLocations").at(0).at("message").at("text"), "written here");
  EXPECT_NO_THROW(format_named("--sarif").render(test::class_of({test::hostile_student()})));
}

}  // namespace
}  // namespace warpgrade::report
