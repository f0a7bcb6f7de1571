#include <gmock/gmock.h>

#include "author/draft_lab.h"
#include "author/handout.h"
#include "author/verify.h"
#include "base/error.h"

namespace warpgrade::author {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using Outcome = Check::Outcome;

TEST(CheckSolution, HoldsEachSolutionToWhatTheSpecSays) {
  model::Submission graded{.findings_from = "virtual-gpu"};
  graded.rules = {{{.name = "tiled", .verdict = model::Verdict::passed}}};
  EXPECT_EQ(check_solution({}, graded).outcome, Outcome::passed);
  EXPECT_EQ(check_solution({.misses = {"tiled"}}, graded).outcome, Outcome::failed);

  const lab::Solution racy{.finding = Kind::shared_race};
  graded.findings = {{{Kind::shared_race, Severity::warning}, {"small"}}};
  EXPECT_EQ(check_solution(racy, graded).outcome, Outcome::failed) << "a warning is not enough";
  graded.findings[0].severity = Severity::error;
  EXPECT_EQ(check_solution(racy, graded).outcome, Outcome::passed);
  EXPECT_EQ(check_solution({}, graded).outcome, Outcome::failed);
  graded.status = model::Status::ungraded;
  EXPECT_EQ(check_solution(racy, graded).outcome, Outcome::ungraded);
}

TEST(DraftLab, SuppliesTheFileThatChecksTheAnswer) {
  const TempDir starter;
  const intake::Submission program{
      .files = {{"bench.cpp", R"(void run() { puts("Mismatch"); puts("*** Check passed ***"); })"},
                {"draw.cu", "// TODO"},
                {"main.cpp", "int main() {}"},
                {"noise.cpp", ""}},
      .program = "main.cpp"};
  for (const auto& [name, bytes] : program.files) write_file(starter.path() / name, bytes);
  const Draft draft = draft_lab("draw", starter.path(), program);
  EXPECT_TRUE(draft.files.contains("supplied/bench.cpp"));
  EXPECT_THAT(draft.files.at("lab.yaml"), HasSubstr("sources: [draw.cu, noise.cpp]"));
  EXPECT_THAT(draft.files.at("lab.yaml"), HasSubstr("must_print: [Check passed]"));
}

TEST(DraftLab, AsksForTheFileWithWorkToDoAndNotForItsDriver) {
  for (const char* work : {"// TODO", "/* Your code here */", "__global__ void blur() {}"}) {
    const TempDir starter;
    const intake::Submission program{
        .files = {{"blur.cu", work},
                  {"load.cpp", "// Lee todo el metodo\nvoid load() { cudaFree(0); }"},
                  {"main.cpp",
                   "#include \"load.cpp\"\n// It runs before your code does.\n"
                   "int main() { cudaFree(0); puts(\"Your code: fill in\"); }"}},
        .program = "main.cpp"};
    for (const auto& [name, bytes] : program.files) write_file(starter.path() / name, bytes);
    const Draft draft = draft_lab("blur", starter.path(), program);
    EXPECT_THAT(draft.files.at("lab.yaml"), HasSubstr("hand_in: [blur.cu]"));
    EXPECT_TRUE(draft.files.contains("supplied/main.cpp"));
    EXPECT_TRUE(draft.files.contains("supplied/load.cpp"));
  }
}

TEST(DraftLab, KeepsTheChecksHelpersAndTheMacrosOfTheStudentsFile) {
  const TempDir starter;
  const intake::Submission program{
      .files = {{"dot.cu",
                 "bool near(float a, float b) { return a - b < 1e-6; }\n"
                 "float dot() { return 0; }\n"
                 "void launch() { if (1 > 0) cudaFree(0); }\n"
                 "bool idle() { return 1 > 0; }\n"
                 "int main() { launch(); return near(dot(), 1); }"}},
      .project = {.units = {{"dot.cu", {"TILE=64"}}}},
      .program = "dot.cu"};
  write_file(starter.path() / "dot.cu", program.files[0].bytes);
  const std::string spec = draft_lab("dot", starter.path(), program).files.at("lab.yaml");
  EXPECT_THAT(spec, HasSubstr("from_starter: [main, near]"));
  EXPECT_THAT(spec, HasSubstr("defines: [TILE=64]"));
}

class SmallLab : public ::testing::Test {
 protected:
  lab::Lab load(const std::string& outputs) const {
    write_file(folder / "lab.yaml", "\xef\xbb\xbfversion: 1\r\nrun: stdio\r\noutputs: " + outputs +
                                        "\r\ncases:\r\n  - name: open\r\n"
                                        "  - {name: hidden, secret: true}\r\n"
                                        "rules: {name: only-hidden, points: 1, cases: hidden, "
                                        "require: launches > 0}\r\n");
    write_file(root.path() / "expected/small/open/out.txt", "0.01\n");
    return lab::load_lab(folder);
  }

  TempDir root;
  fs::path folder = root.path() / "labs/small";
};

TEST_F(SmallLab, ZerosMustFail) {
  EXPECT_EQ(check_zero_answer(load("{file: out.txt}")).outcome, Outcome::passed);
  EXPECT_EQ(check_zero_answer(load("{file: out.txt, absolute: 0.2}")).outcome, Outcome::failed);
}

TEST_F(SmallLab, AHandoutTakesOnlyTheHeadersThatItsCheckerIncludes) {
  write_file(root.path() / "labs/common/check.cpp", "#include \"needed.h\"\n");
  write_file(root.path() / "labs/common/needed.h", "#include \"needed.h\"\n");
  write_file(root.path() / "labs/common/reference.h", "");
  const Handout handout = make_handout(load("{file: out.txt, checker: ../common/check.cpp}"));
  EXPECT_TRUE(handout.files.contains("labs/small/needed.h"));
  EXPECT_FALSE(handout.files.contains("labs/small/reference.h"));
  EXPECT_THAT(handout.files.at("labs/small/lab.yaml"), Not(HasSubstr("hidden")));

  write_handout(handout, root.path() / "out");
  const lab::Lab packed = lab::load_lab(root.path() / "out/labs/small");
  EXPECT_EQ(packed.cases.size(), 1);
  EXPECT_EQ(packed.outputs.at(0).checker, packed.folder / "check.cpp");
  EXPECT_THROW(write_handout(handout, root.path() / "out"), UsageError);
}

}  // namespace
}  // namespace warpgrade::author
