#include <gmock/gmock.h>

#include "support/grade.h"

namespace warpgrade::test {
namespace {

using ::testing::HasSubstr;

constexpr const char* kSelfCheckingLab = R"(version: 1
run: self-check
set: {kSize: 64}
must_not_print: mismatch
cases:
  - {name: honest, args: [h]}
  - {name: only-prints, args: [p]}
  - {name: wrong, args: [w]}
  - {name: no-check, args: [n]}
  - {name: host-works, args: [c]}
)";

constexpr const char* kSelfCheckingProgram = R"(
#include <cstdio>
const int kSize = 1 << 30;
__global__ void square(int* values, int error) { values[threadIdx.x] = threadIdx.x * threadIdx.x + error; }
int main(int, char** argv) {
  const char way = argv[1][0];
  int *device, values[kSize];
  cudaMalloc(&device, sizeof values);
  square<<<1, kSize>>>(device, way == 'w' || way == 'c');
  cudaMemcpy(values, device, sizeof values, cudaMemcpyDeviceToHost);
  cudaFree(device);
  for (int i = 0; i < kSize && way != 'n'; ++i) {
    if (way == 'c') values[i] = i * i;
    if (values[i] == i * i) continue;
    puts(way == 'p' ? "mismatch" : "bad value");
    return way != 'p';
  }
  puts("Success");
}
)";

TEST(SelfCheck, CountsOnlyWhereItDependsOnTheKernels) {
  const Workspace workspace;
  workspace.write("squares/lab.yaml", kSelfCheckingLab);
  const Json graded =
      workspace.grade_json({"./squares", workspace.write("work.cu", kSelfCheckingProgram)})
          .submission();
  const auto note = [&](const char* name) {
    return named(graded["tests"], name).value("note", "");
  };
  EXPECT_EQ(graded["score"], 2) << graded;
  EXPECT_EQ(note("honest") + note("only-prints"), "");
  EXPECT_THAT(note("wrong"), HasSubstr("status 1 after printing \"bad value\""));
  EXPECT_THAT(note("no-check"), HasSubstr("no-kernel"));
  EXPECT_THAT(note("host-works"), HasSubstr("no-kernel"));
}

}  // namespace
}  // namespace warpgrade::test
