#include <gmock/gmock.h>

#include "support/grade.h"

namespace warpgrade::test {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

class NewLab : public ::testing::Test {
 protected:
  void SetUp() override { ASSERT_EQ(here.grade({"new", "add"}).status, 0); }

  void replace(const fs::path& file, const std::string& before, const std::string& after) const {
    std::string text = here.read(file);
    here.write(file, text.replace(text.find(before), before.size(), after));
  }
  Outcome verify() const { return here.grade({"verify", "--backend", "cpu"}); }

  Workspace here;
};

TEST_F(NewLab, VerifiesEvenAfterAnEditorHasResavedItsData) {
  replace("datasets/add/one-value/input0.raw", "\n", " \r\n");
  const Outcome outcome = verify();
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.out, HasSubstr("1 of 1 lab verified"));
}

TEST_F(NewLab, IsNeverOverwrittenOrBadlyNamed) {
  here.write("labs/add/statement.md", "mine");
  for (const char* name : {"add", "../up", "run", "two words"}) {
    EXPECT_EQ(here.grade({"new", name}).status, 2) << name;
  }
  EXPECT_EQ(here.read("labs/add/statement.md"), "mine");
}

TEST_F(NewLab, VerifyNamesEachKindOfFault) {
  here.write("expected/add/one-value/output.raw", "1\n0.5\n");
  replace("labs/add/lab.yaml", "absolute: 1e-6", "absolute: 1000");
  replace("labs/add/lab.yaml", "finding: out-of-bounds", "finding: shared-race");
  replace("labs/add/lab.yaml", "require: global_load_sectors <=", "require: global_load_sectors >");
  EXPECT_THAT(verify().out,
              ContainsRegex("FAIL +committed data +expected/add/one-value/output.raw"));

  // Nothing is graded against stale data.
  here.write("expected/add/one-value/by-hand", "");
  const Outcome outcome = verify();
  EXPECT_EQ(outcome.status, 2) << outcome;
  EXPECT_THAT(outcome.out, ContainsRegex("FAIL +all-zero answer +passes one-value"));
  EXPECT_THAT(outcome.out, ContainsRegex("FAIL +solutions/right.cu +misses the rule coalesced"));
  EXPECT_THAT(outcome.out, HasSubstr("should get shared-race, but gets out-of-bounds"));
}

TEST_F(NewLab, VerifyRefusesAStarterThatIsASolution) {
  fs::rename(here.path() / "labs/add/solutions/right.cu", here.path() / "labs/add/starter/main.cu");
  EXPECT_THAT(verify().out, ContainsRegex("FAIL +starter +gets full marks"));
}

TEST_F(NewLab, AWrongAnswerGivesThePathOfOnlyACommittedInput) {
  EXPECT_THAT(here.grade({"add", "labs/add/starter", "--case", "large"}).out,
              HasSubstr("input0.raw starts \"20000 / "));
  ASSERT_EQ(here.grade({"handout", "add", "--out", "out"}).status, 0);
  EXPECT_THAT(here.grade({"out/labs/add", "labs/add/starter", "--case", "large"}).out,
              HasSubstr("datasets/add/large/input0.raw"));
}

TEST_F(NewLab, VerifyNamesAPathWithATypo) {
  replace("labs/add/lab.yaml", "hand_in: [main.cu]", "hand_in: [mian.cu]\ninclude: [inc]");
  const std::string said = verify().out;
  EXPECT_THAT(said, HasSubstr("'hand_in' names mian.cu, which is in neither"));
  EXPECT_THAT(said, HasSubstr("'include' names inc, which is in neither"));
  replace("labs/add/lab.yaml", "include: [inc]", "set: {N:10}");
  EXPECT_THAT(verify().err, HasSubstr("'N:10' needs a space after its colon"));
}

TEST_F(NewLab, ItsHandoutHoldsNothingPrivate) {
  here.write("labs/add/course.seed", "private");
  replace("labs/add/lab.yaml", "cases: [large]", "cases: [large, secret]  # private");
  ASSERT_EQ(here.grade({"handout", "add", "--out", "out"}).status, 0);
  for (const auto& entry : fs::recursive_directory_iterator(here.path() / "out")) {
    EXPECT_THAT(entry.path().lexically_relative(here.path()).string(),
                Not(ContainsRegex("secret|solution|seed|generate")));
    if (!entry.is_regular_file()) continue;
    EXPECT_THAT(read_file(entry.path()), Not(ContainsRegex("private|secret|a\\[i\\] \\+ b")));
  }
  EXPECT_THAT(here.grade({"show", "out/labs/add"}).out, ContainsRegex("total +90"));
  EXPECT_EQ(here.grade({"handout", "add", "--out", "out"}).status, 2) << "the folder is not empty";
}

TEST_F(NewLab, ASecretCaseShowsOnlyItsVerdict) {
  // Prints, logs and times its input's length, which is 1234 in the secret case, and fails there.
  replace("labs/add/solutions/right.cu", "  wbSolution(", R"(
      printf("length=%d\n", n);
      wbLog(ERROR, "length=", n);
      wbTime_start(Generic, "length=", n);
      wbTime_stop(Generic, "length=", n);
      if (n == 1234) result[n - 1] = -4321;
      wbSolution()");
  here.write("seed", "anything");
  const Words command{"add", "labs/add/solutions/right.cu", "--secret-seed", "seed", "--profile"};
  const Outcome outcome = here.grade_json(command);
  Json work = outcome.submission();
  EXPECT_EQ(work["score"], 90);
  EXPECT_EQ(named(work["tests"], "secret")["verdict"], "failed");
  EXPECT_EQ(error_kinds(work), Words{"wrong-answer"});
  work.erase("sources");
  EXPECT_THAT(work.dump() + outcome.err, Not(ContainsRegex("length=1234|-4,?321|index 1,?233")));

  Words revealing = command;
  revealing.emplace_back("--show-secrets");
  EXPECT_THAT(here.grade_json(revealing).out, HasSubstr("length=1234"));
}

}  // namespace
}  // namespace warpgrade::test
