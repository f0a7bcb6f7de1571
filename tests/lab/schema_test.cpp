#include <nlohmann/json.hpp>

#include "lab/measures.h"
#include "lab/scratch_lab.h"
#include "lab/vocabulary.h"

namespace warpgrade::lab {
namespace {

const std::map<std::string, std::span<const std::string_view>> kKeysOfSection = {
    {"", kLabKeys},
    {"/$defs/input", kInputKeys},
    {"/$defs/output", kOutputKeys},
    {"/$defs/limits", kLimitKeys},
    {"/$defs/case", kCaseKeys},
    {"/$defs/finding", kFindingKeys},
    {"/$defs/rule", kRuleKeys},
    {"/$defs/speed", kSpeedKeys},
    {"/$defs/manual", kManualKeys},
    {"/$defs/deadline", kDeadlineKeys},
    {"/$defs/solution", kSolutionKeys}};

nlohmann::json schema_at(const std::string& pointer) {
  return nlohmann::json::parse(read_file(kSourceDir / "labs/lab.schema.json"))
      .at(nlohmann::json::json_pointer(pointer));
}

TEST(Schema, HasTheParsersKeys) {
  for (const auto& [section, keys] : kKeysOfSection) {
    const nlohmann::json properties = schema_at(section + "/properties");
    std::vector<std::string> listed;
    for (const auto& property : properties.items()) listed.push_back(property.key());
    EXPECT_THAT(listed, ::testing::UnorderedElementsAreArray(keys)) << section;
    EXPECT_EQ(schema_at(section + "/additionalProperties"), false) << section;
  }
}

TEST(Schema, HasTheParsersWords) {
  const std::span<const std::string_view> kinds = kKindNames;
  const std::map<std::string, std::span<const std::string_view>> words_of_choice = {
      {"/properties/language", kLanguageWords},
      {"/properties/run", kRunWords},
      {"/properties/findings/propertyNames", kinds.first(kinds.size() - 1)},
      {"/$defs/type", kTypeWords},
      {"/$defs/backend", kBackendWords},
      {"/$defs/output/properties/compare", kCompareWords},
      {"/$defs/output/properties/picture", kPictureWords},
      {"/$defs/finding/properties/severity", kSeverityWords},
      {"/$defs/solution/properties/finding", kinds}};
  for (const auto& [choice, words] : words_of_choice) {
    EXPECT_THAT(schema_at(choice + "/enum").get<std::vector<std::string>>(),
                ::testing::ElementsAreArray(words))
        << choice;
  }
}

TEST(Schema, TheFixtureAndTheManualCoverEveryKey) {
  const std::string fixture = read_file(kVersionOne / "lab.yaml") +
                              read_file(kVersionOne / "../project/lab.yaml") +
                              read_file(kVersionOne / "../course/lab.yaml") +
                              read_file(kVersionOne / "../self-check/lab.yaml");
  const std::string manual = read_file(kSourceDir / "docs/reference/lab-spec.md") +
                             read_file(kSourceDir / "docs/reference/findings.md");
  const auto documented = [&](std::string_view word) {
    return manual.find("`" + std::string(word) + "`") != std::string::npos;
  };
  for (const auto& [section, keys] : kKeysOfSection) {
    for (const std::string_view key : keys) {
      EXPECT_NE(fixture.find(std::string(key) + ":"), std::string::npos) << key;
      EXPECT_TRUE(documented(key)) << key;
    }
  }
  for (const auto& [counter, value] : run_values({}, {}, {})) {
    EXPECT_TRUE(documented(counter)) << counter;
  }
}

}  // namespace
}  // namespace warpgrade::lab
