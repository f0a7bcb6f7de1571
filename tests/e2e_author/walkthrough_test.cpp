// Follows docs/author/writing-a-lab.md: runs its `sh` blocks, and applies its `diff` blocks.

#include <gmock/gmock.h>

#include "base/text.h"
#include "support/grade.h"

namespace warpgrade::test {
namespace {

struct Edit {
  std::string file;
  std::string before;
  std::string after;
};

void apply_edit(const Workspace& here, const Edit& edit) {
  std::string text = here.read("course/" + edit.file);
  const size_t at = text.find(edit.before);
  ASSERT_NE(at, std::string::npos) << edit.file << " has no " << edit.before;
  here.write("course/" + edit.file, text.replace(at, edit.before.size(), edit.after));
}

void follow(const Workspace& here, const std::string& page) {
  std::string_view block;
  std::vector<Edit> edits;
  for (const std::string_view line : split_lines(page)) {
    if (line.starts_with("```")) {
      for (const Edit& edit : edits) apply_edit(here, edit);
      edits.clear();
      block = line.substr(3);
    } else if (block == "sh") {
      const Outcome outcome = here.run({"sh", "-ec", "cd course; " + std::string(line)});
      ASSERT_EQ(outcome.status, 0) << line << '\n' << outcome;
    } else if (block == "yaml") {
      EXPECT_THAT(here.read("course/labs/saxpy/lab.yaml"), testing::HasSubstr(std::string(line)));
    } else if (block == "diff" && line.starts_with("--- ")) {
      edits.push_back({std::string(line.substr(4))});
    } else if (block == "diff") {
      if (line.front() != '+') edits.back().before.append(line.substr(1)).append("\n");
      if (line.front() != '-') edits.back().after.append(line.substr(1)).append("\n");
    }
  }
}

TEST(Walkthrough, GivesAGradedClassAndAHandoutThatGradesItsPublicCases) {
  Workspace here;
  here.environment["PATH"] = grade_path().parent_path().string() + ":" + std::getenv("PATH");
  fs::copy(source_dir() / "tests/e2e_author/fixtures/course", here.path() / "course",
           fs::copy_options::recursive);
  ASSERT_NO_FATAL_FAILURE(follow(here, read_file(source_dir() / "docs/author/writing-a-lab.md")));

  const auto students =
      nlohmann::json::parse(here.read("course/results/results.json"))["submissions"];
  EXPECT_EQ(students.at(0)["score"], 100);
  EXPECT_EQ(students.at(1)["findings"].at(0)["kind"], "out-of-bounds");

  ASSERT_EQ(here.run({"cmake", "-E", "tar", "xf", "course/squared-error-handout.zip"}).status, 0);
  const Outcome outcome = here.grade_json(
      {"squared-error-handout/labs/squared-error", "course/labs/squared-error/solutions/right.cu"});
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_EQ(outcome.submission()["score"], 90);
  EXPECT_EQ(outcome.submission()["tests"].size(), 3);
}

}  // namespace
}  // namespace warpgrade::test
