#include <gmock/gmock.h>

#include "support/grade.h"

namespace warpgrade::test {
namespace {

using ::testing::HasSubstr;

/// Adds the numbers in the file that it is given, in near.txt and on standard input.
constexpr const char* kAdder = R"(#include <cstdio>
#include <cstdlib>
__global__ void add(int* sum, int a, int b, int c) { sum[threadIdx.x] = a + b + c + EXTRA; }
int main(int argc, char** argv) {
  int a, b, c, *sum;
  FILE* far = fopen(argv[1], "r");
  if (!far || fscanf(far, "%d", &a) + fscanf(fopen("near.txt", "r"), "%d", &b) + scanf("%d", &c) != 3) return 7;
  cudaMalloc(&sum, sizeof *sum);
  add<<<1, argc - 1>>>(sum, a, b, c);
  cudaMemcpy(&a, sum, sizeof a, cudaMemcpyDeviceToHost);
  cudaFree(sum);
  printf("%d\n", a);
  fprintf(fopen("sum.txt", "w"), "%d\n", a);
}
)";

class Run : public ::testing::Test {
 protected:
  Run() {
    here.write("add.cu", kAdder);
    here.write("near.txt", "20");
  }

  Outcome run(Words options, const Words& arguments) const {
    options.insert(options.begin(), {"run", "add.cu", "--backend", "cpu", "-DEXTRA=4000"});
    options.emplace_back("--");
    options.insert(options.end(), arguments.begin(), arguments.end());
    return here.grade(options, "3");
  }

  Workspace here;
  Workspace elsewhere;
  std::string far = elsewhere.write("far.txt", "100");
};

TEST_F(Run, PassesArgumentsStreamsAndFilesThrough) {
  const Outcome outcome = run({"--profile"}, {far});
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_EQ(outcome.out, "4123\n");
  EXPECT_EQ(here.read("sum.txt"), "4123\n");
  EXPECT_THAT(outcome.err, HasSubstr("1 global store"));
  EXPECT_THAT(outcome.err, HasSubstr("add.cu: no errors"));
}

TEST_F(Run, ChangesNoFileUnlessAsked) {
  here.write("sum.txt", "mine");
  EXPECT_THAT(run({}, {fs::relative(far, here.path())}).err, HasSubstr("sum.txt.new"));
  EXPECT_EQ(here.read("sum.txt"), "mine");
  EXPECT_EQ(here.read("sum.txt.new"), "4123\n");
  run({"--write"}, {far});
  EXPECT_EQ(here.read("sum.txt"), "4123\n");
}

TEST_F(Run, KeepsStandardOutputForJson) {
  const Outcome outcome = run({"--json", "-"}, {far});
  EXPECT_EQ(outcome.submission()["tests"][0]["verdict"], "passed");
  EXPECT_THAT(outcome.err, HasSubstr("4123\n"));
}

TEST_F(Run, LinksTheLibrariesThatItIsGiven) {
  here.write("linked.cu",
             "extern \"C\" int archive_version_number();\n"
             "int main() { return archive_version_number() == 0; }\n");
  EXPECT_EQ(here.grade_json({"run", "linked.cu"}).status, 1);
  EXPECT_EQ(here.grade_json({"run", "linked.cu", "-larchive"}).status, 0);
}

TEST_F(Run, NamesAFault) {
  const Outcome outcome = run({"--json", "-"}, {far, "--help"});
  EXPECT_EQ(outcome.status, 1) << outcome;
  EXPECT_EQ(error_kinds(outcome.submission()), Words{"out-of-bounds"});
  EXPECT_EQ(outcome.submission()["findings"][0]["line"], 3);
}

TEST_F(Run, ReportsTheProgramsOwnFailure) {
  const Outcome outcome = run({"--json", "-"}, {"missing.txt"});
  EXPECT_EQ(outcome.status, 1) << outcome;
  EXPECT_EQ(outcome.submission()["exit_status"], 7);
}

}  // namespace
}  // namespace warpgrade::test
