// Runs the examples of `grade explain`. Those that compile are joined into one program, which takes
// an example's name as its argument, so that they cost one build.

#include <gmock/gmock.h>

#include "base/text.h"
#include "model/finding.h"
#include "support/grade.h"

namespace warpgrade::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;

bool needs_a_lab(Kind kind) {
  return kind == Kind::wrong_answer || kind == Kind::no_output || kind == Kind::no_kernel ||
         kind == Kind::output_limit || kind == Kind::forbidden_library;
}

bool builds(Kind kind) { return kind != Kind::compile_error && kind != Kind::unsupported; }

Words kinds_in(const Json& submission) {
  Words kinds;
  for (const Json& finding : submission.at("findings")) kinds.push_back(finding.at("kind"));
  return kinds;
}

class Explain : public testing::Test {
 protected:
  std::string example(Kind kind, const std::string& which) const {
    const Outcome outcome = here.grade({"explain", std::string(name_of(kind)), "--program", which});
    EXPECT_EQ(outcome.status, 0) << outcome;
    return outcome.out;
  }

  /// The example named "wrong-KIND" or "fixed-KIND" runs when that is the last argument.
  void join(Kind kind, const std::string& which) {
    const std::string space = which + std::to_string(static_cast<int>(kind));
    const std::string program = example(kind, which);
    bodies_ += "namespace " + space + " {\n";
    for (const std::string_view line : split_lines(program)) {
      std::string& part = line.starts_with("#include") ? includes_ : bodies_;
      part.append(line == "int main() {" ? "void run() {" : line).append("\n");
    }
    bodies_ += "}\n";
    calls_ +=
        "if (!strcmp(argv[argc - 1], \"" + label(kind, which) + "\")) " + space + "::run();\n";
    here.write("all.cu",
               includes_ + bodies_ + "int main(int argc, char** argv) {\n" + calls_ + "}\n");
  }

  static std::string label(Kind kind, const std::string& which) {
    return which + "-" + std::string(name_of(kind));
  }

  Json run(const std::string& file, const std::string& argument) const {
    here.grade({"run", file, "--backend", "cpu", "--budget", "1e5", "--memory", "256", "--json",
                argument + ".json", "--", argument});
    return Json::parse(here.read(argument + ".json")).at("submissions").at(0);
  }

  Workspace here;

 private:
  std::string includes_;
  std::string bodies_;
  std::string calls_;
};

TEST_F(Explain, EachWrongProgramHasItsFindingAndEachFixHasNone) {
  std::vector<Kind> runnable;
  for (const KindRow& row : kKinds) {
    if (needs_a_lab(row.kind)) continue;
    join(row.kind, "fixed");
    if (builds(row.kind)) join(row.kind, "wrong");
    runnable.push_back(row.kind);
  }
  for (const Kind kind : runnable) {
    if (!builds(kind)) here.write("alone.cu", example(kind, "wrong"));
    const Json wrong = run(builds(kind) ? "all.cu" : "alone.cu", label(kind, "wrong"));
    EXPECT_THAT(kinds_in(wrong), Contains(std::string(name_of(kind))));
    EXPECT_THAT(kinds_in(run("all.cu", label(kind, "fixed"))), IsEmpty()) << name_of(kind);
  }
}

TEST_F(Explain, TheExamplesThatNeedALabGetTheirFindingsInOne) {
  const std::vector<Kind> kinds{Kind::forbidden_library, Kind::wrong_answer, Kind::no_output,
                                Kind::no_kernel, Kind::output_limit};
  std::string spec =
      "version: 1\nrun: stdio\ninputs: {file: in.txt}\noutputs: {file: out.txt}\n"
      "limits: {output: 64KiB}\ncases:\n";
  for (const Kind kind : kinds) {
    for (const std::string which : {"wrong", "fixed"}) {
      join(kind, which);
      const std::string name = label(kind, which);
      spec += "  - {name: " + name + ", args: [" + name + "]}\n";
      here.write("labs/twice/datasets/" + name + "/in.txt", "1 2 3 4\n");
      here.write("labs/twice/expected/" + name + "/out.txt", "2\n4\n6\n8\n");
    }
  }
  here.write("labs/twice/lab.yaml", spec);
  const Json graded = here.grade_json({"twice", "all.cu"}).submission();
  for (const Kind kind : kinds) {
    Words tests;
    for (const Json& finding : graded.at("findings")) {
      if (finding.at("kind") == name_of(kind)) tests = finding.at("tests");
    }
    EXPECT_THAT(tests, Contains(label(kind, "wrong")));
    EXPECT_EQ(named(graded.at("tests"), label(kind, "fixed")).at("verdict"), "passed");
  }
}

TEST_F(Explain, ShowsTheProgramTheReasonAndTheFix) {
  const Outcome page = here.grade({"explain", "shared-race"});
  EXPECT_THAT(page.out, HasSubstr("A wrong program\n    __global__ void reverse"));
  EXPECT_THAT(page.out, HasSubstr("Why it is wrong\n  Thread 0 reads"));
  EXPECT_THAT(page.out, HasSubstr("  +   __syncthreads();\n"));
  EXPECT_THAT(here.grade({"explain"}).out, HasSubstr("global-race"));
  EXPECT_THAT(here.grade({"explain", "shared_rase"}).err, HasSubstr("did you mean 'shared-race'?"));
}

}  // namespace
}  // namespace warpgrade::test
