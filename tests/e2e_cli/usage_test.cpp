#include <gmock/gmock.h>

#include "support/grade.h"

namespace warpgrade::test {
namespace {

using ::testing::HasSubstr;

TEST(Usage, AMistakeGetsStatus2AndSaysWhatWasMeant) {
  Workspace here;
  here.write("a.cu", "int main() {}");
  here.environment["CUDA_VISIBLE_DEVICES"] = "";
  const std::vector<std::pair<Words, std::string>> mistakes{
      {{"histgram", "a.cu"}, "'histogram'"},
      {{"verfy"}, "did you mean the command 'verify'?"},
      {{"a.cu"}, "grade run a.cu"},
      {{"lab7", "a.cu", "--profil"}, "did you mean '--profile'?"},
      {{"lab7", "a.cu", "--backend", "cpuu"}, "did you mean 'cpu'?"},
      {{"lab7", "a.cu", "--backend", "gpu"}, "cannot use the gpu back end"},
      {{"lab7", "a.cu", "--case", "one-valu"}, "'one-value'"},
      {{"lab7", "a.cu", "--case", "secret"}, "needs the instructor's secret seed"},
      {{"lab7", "a.cu", "--jobs", "0"}, "--jobs needs a number from 1"},
      {{"lab7", "a.cu", "--fail-under", "nan"}, "--fail-under needs a number"},
      {{"lab7", "a.cu", "--json", "--profile"}, "--json needs a value"},
      {{"lab7", "a.cu", "--class", "."}, "not both"},
      {{"lab7", "missing.cu"}, "missing.cu"},
      {{"run", "a.cu", "-n", "3"}, "go after --"},
      {{"show"}, "LAB is missing"},
      {{"list", "extra"}, "unexpected argument 'extra'"},
      {{"\x1b[2J"}, "\\x1b[2J"},
  };
  for (const auto& [words, advice] : mistakes) {
    const Outcome outcome = here.grade(words);
    EXPECT_EQ(outcome.status, 2) << outcome;
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, HasSubstr(advice));
  }
}

TEST(Usage, EveryCommandHasHelpWithExamplesAndIsInTheManual) {
  const Workspace here;
  const std::string overview = here.grade({"--help"}).out;
  const std::string page = read_file(source_dir() / "docs/reference/commands.md");
  for (const std::string command : {"run", "list", "show", "start", "doctor", "new", "import",
                                    "verify", "handout", "merge", "report"}) {
    const Outcome help = here.grade({command, "--help"});
    EXPECT_EQ(help.status, 0) << help;
    EXPECT_THAT(help.out, HasSubstr("Examples\n  grade " + command));
    EXPECT_THAT(overview, HasSubstr("  grade " + command));
    EXPECT_THAT(page, HasSubstr(command));
  }
}

TEST(Usage, ListShowAndDoctorInform) {
  const Workspace here;
  EXPECT_THAT(here.grade({"list"}).out, ::testing::ContainsRegex("histogram +lab7"));
  EXPECT_THAT(here.grade({"show", "lab7"}).out, HasSubstr("rule: private-bins"));
  const Outcome doctor = here.grade({"doctor"});
  EXPECT_EQ(doctor.status, 0) << doctor;
  EXPECT_THAT(doctor.out, HasSubstr("yes  virtual GPU"));
}

TEST(Usage, ABrokenLabHidesNoOtherFromTheList) {
  const Workspace here;
  here.write("labs/broken/lab.yaml", "version: 1\ntitel: x\n");
  const Outcome outcome = here.grade({"list"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.out, HasSubstr("histogram"));
  EXPECT_THAT(outcome.err, HasSubstr("lab.yaml:2"));
}

TEST(Usage, StartNeverOverwritesWork) {
  const Workspace here;
  ASSERT_EQ(here.grade({"start", "lab7"}).status, 0);
  EXPECT_THAT(here.read("histogram.cu"), HasSubstr("wb.h"));
  here.write("histogram.cu", "my work");
  EXPECT_THAT(here.grade({"start", "lab7"}).out, HasSubstr("kept"));
  EXPECT_EQ(here.read("histogram.cu"), "my work");
}

}  // namespace
}  // namespace warpgrade::test
