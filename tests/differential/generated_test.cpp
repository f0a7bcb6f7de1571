// Generated kernels on the virtual GPU, against the same source compiled as plain C++.
//
// WARPGRADE_SEEDS="FIRST END" runs other kernels than the usual few. WARPGRADE_KEEP=FOLDER keeps
// each program with its right output, to try it on a GPU or to look into a difference.

#include <gtest/gtest.h>

#include <sstream>

#include "kernel_generator.h"
#include "support/grade.h"

namespace warpgrade::test {
namespace {

constexpr unsigned kKernelsInProgram = 250;

/// Also keeps the program, if that is asked for.
std::string output_as_plain_code(const Workspace& workspace, unsigned first) {
  const Outcome built = workspace.run({WARPGRADE_CXX, "-x", "c++", "-std=c++17", "-w",
                                       "-ffp-contract=off", "kernels.cu", "-o", "plain"});
  EXPECT_EQ(built.status, 0) << built;
  std::string output = workspace.run({"./plain"}).out;
  if (const char* folder = std::getenv("WARPGRADE_KEEP")) {
    write_file(fs::path(folder) / (std::to_string(first) + ".cu"), workspace.read("kernels.cu"));
    write_file(fs::path(folder) / (std::to_string(first) + ".txt"), output);
  }
  return output;
}

void compare_kernels(unsigned first, unsigned end) {
  Workspace workspace;
  workspace.write("generated.h",
                  read_file(source_dir() / "tests/differential/programs/generated.h"));
  workspace.write("kernels.cu", generate_program(first, end));
  const std::string expected = output_as_plain_code(workspace, first);
  ASSERT_EQ(std::ranges::count(expected, '\n'), end - first);
  // A processor that lacks one of these takes the next best.
  for (const char* vectors : {"portable", "avx2", "avx512"}) {
    SCOPED_TRACE(vectors);
    workspace.environment["WARPGRADE_VECTOR"] = vectors;
    const Outcome outcome =
        workspace.grade({"run", "kernels.cu", "--backend", "cpu", "--json", "r.json"});
    ASSERT_EQ(outcome.out, expected) << outcome.err;
    const Json result = Json::parse(workspace.read("r.json"));
    ASSERT_EQ(error_kinds(result["submissions"][0]), Words{}) << outcome.err;
  }
}

TEST(Generated, KernelsAgreeWithPlainCode) {
  unsigned first = 0;
  unsigned end = 50;
  if (const char* seeds = std::getenv("WARPGRADE_SEEDS")) std::istringstream(seeds) >> first >> end;
  for (; first < end; first += kKernelsInProgram)
    compare_kernels(first, std::min(first + kKernelsInProgram, end));
}

}  // namespace
}  // namespace warpgrade::test
