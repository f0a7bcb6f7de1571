#include <gmock/gmock.h>

#include "support/grade.h"

namespace warpgrade::test {
namespace {

Outcome run_coverage(const Words& options) {
  Words arguments{"run", source_dir() / "tests/e2e_runtime/coverage", "--backend", "cpu", "--json",
                  "-"};
  arguments.insert(arguments.end(), options.begin(), options.end());
  return Workspace().grade(arguments);
}

TEST(RuntimeCoverage, CorrectProgramsRunWithoutFindings) {
  const Outcome outcome = run_coverage({});
  EXPECT_EQ(outcome.submission()["findings"], Json::array());
  EXPECT_THAT(outcome.err, testing::HasSubstr("8 blocks of 1024\n"));
}

TEST(RuntimeCoverage, TransfersAreCounted) {
  const Json expected{{"bytes_to_device", 60},       {"bytes_to_host", 60},
                      {"bytes_within_device", 0},    {"copies_to_device", 1},
                      {"copies_to_host", 1},         {"input_bytes_read", 60},
                      {"result_bytes_returned", 60}, {"answer_bytes_from_kernels", 56}};
  EXPECT_EQ(run_coverage({"--", "transfers"}).submission()["profile"]["transfers"], expected);
}

TEST(RuntimeCoverage, AnEndlessHostLoopIsStoppedAtItsLine) {
  const Json submission = run_coverage({"--seconds", "0.3", "--", "endless"}).submission();
  ASSERT_EQ(error_kinds(submission), Words{"timeout"});
  const std::string source = read_file(source_dir() / "tests/e2e_runtime/coverage/main.cu");
  const std::string before = source.substr(0, source.find("\"endless\""));
  EXPECT_EQ(submission["findings"][0]["line"], std::ranges::count(before, '\n') + 1);
}

std::string kind_for(const std::string& statement, const std::string& function = "int main()") {
  const Workspace workspace;
  workspace.write("a.cu", function + " { " + statement + "; }\n");
  return error_kinds(workspace.grade_json({"run", "a.cu"}).submission()).at(0);
}

TEST(RuntimeCoverage, AMissingNameIsUnsupportedButAMisspeltOneIsNot) {
  EXPECT_EQ(kind_for("cudaMipmappedArray_t levels; printf(\"%p\", levels)"), "unsupported");
  EXPECT_EQ(kind_for("cudaGraphDebugDotPrint(0, 0, 0)"), "unsupported");
  EXPECT_EQ(kind_for("cudaMemcopy(0, 0, 0, cudaMemcpyHostToDevice)"), "compile-error");
}

TEST(RuntimeCoverage, ACudaCallInAKernelIsUnsupportedButAHostCallIsAnError) {
  const std::string kernel =
      "__global__ void kernel(int* p);\nint main() { kernel<<<1, 1>>>(0); }\n"
      "void host() {}\n__global__ void kernel(int* p)";
  EXPECT_EQ(kind_for("cudaMemsetAsync(p, 0, 4)", kernel), "unsupported");
  EXPECT_EQ(kind_for("cudaDeviceSynchronize()", kernel), "unsupported");
  EXPECT_EQ(kind_for("host()", kernel), "compile-error");
}

}  // namespace
}  // namespace warpgrade::test
