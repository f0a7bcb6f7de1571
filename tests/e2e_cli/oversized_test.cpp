// Programs that need more than we can give them are not wrong.

#include <gmock/gmock.h>

#include "support/grade.h"

namespace warpgrade::test {
namespace {

using ::testing::HasSubstr;

/// Its host code takes a second and a half with our checks, and no time without them.
constexpr const char* kSlowWhenChecked = R"(#include <cstdio>
#include <ctime>
__global__ void answer(int* cell) { *cell = 42; }
int main() {
  while (__has_feature(address_sanitizer) && clock() < CLOCKS_PER_SEC * 3 / 2) {}
  int value, *cell;
  cudaMalloc(&cell, sizeof *cell);
  answer<<<1, 1>>>(cell);
  cudaMemcpy(&value, cell, sizeof value, cudaMemcpyDeviceToHost);
  cudaFree(cell);
  return value != 42;
}
)";

constexpr const char* kHugeProduct = R"(#define N 8191
__global__ void multiply(const float* a, const float* b, float* c) {
  const int column = blockIdx.x * 16 + threadIdx.x, row = blockIdx.y * 16 + threadIdx.y;
  if (column >= N || (GUARDED && row >= N)) return;
  float sum = 0;
  for (int k = 0; k < N; ++k) sum += a[row * N + k] * b[k * N + column];
  c[row * N + column] = sum;
}
int main() {
  float* cells[3];
  for (float*& each : cells) cudaMalloc(&each, 4ul * N * N), cudaMemset(each, 0, 4ul * N * N);
  multiply<<<dim3(N / 16 + 1, N / 16 + 1), dim3(16, 16)>>>(cells[0], cells[1], cells[2]);
  return cudaDeviceSynchronize();
}
)";

constexpr const char* kLoopOfCopies = R"(#include <vector>
__global__ void step() {}
int main() {
  std::vector<char> host(BYTES);
  void* device;
  cudaMalloc(&device, BYTES);
  for (int i = 0; i < 100000000; ++i) {
    if (LAUNCHES) step<<<1, 1>>>();
    cudaMemcpy(device, host.data(), BYTES, cudaMemcpyHostToDevice);
  }
}
)";

constexpr const char* kHugeLibraryCall = R"(#include <cublas_v2.h>
const int N = 4096;
int main() {
  float one = 1, zero = 0, *cells[3];
  for (float*& each : cells) cudaMalloc(&each, 4ul * N * N);
  cublasHandle_t blas;
  cublasCreate(&blas);
  cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, N, N, DEPTH, &one, cells[0], N, cells[1], DEPTH,
              &zero, cells[2], N);
}
)";

TEST(Oversized, OurChecksOfHostCodeCostNoPoints) {
  const Workspace here;
  here.write("slow.cu", kSlowWhenChecked);
  here.write("labs/slow/lab.yaml", "version: 1\nrun: self-check\nlimits: {time: 1s}\n");
  const Outcome graded = here.grade_json({"slow", "slow.cu"});
  EXPECT_EQ(graded.submission()["score"], 100) << graded;

  const Outcome run = here.grade_json({"run", "slow.cu", "--seconds", "1"});
  EXPECT_EQ(error_kinds(run.submission()), Words{"unsupported"}) << run;
  EXPECT_THAT(run.out, HasSubstr("--seconds"));
}

TEST(Oversized, AHugeLaunchIsUngradedUnlessItsLastBlocksHaveAFault) {
  const Workspace here;
  here.write("huge.cu", kHugeProduct);
  const Outcome right = here.grade_json({"run", "huge.cu", "-DGUARDED=true"});
  EXPECT_EQ(right.submission()["status"], "ungraded") << right;
  EXPECT_THAT(right.out, HasSubstr("--set N=512"));
  EXPECT_EQ(here.grade_json({"run", "huge.cu", "-DGUARDED=true", "--set", "N=512"}).status, 0);

  const Outcome wrong = here.grade_json({"run", "huge.cu", "-DGUARDED=false"});
  EXPECT_EQ(error_kinds(wrong.submission()), Words{"out-of-bounds"}) << wrong;
}

TEST(Oversized, CopiesThatUseUpTheTimeAreUngradedUnlessTheyOnlyFollowLaunches) {
  const Workspace here;
  here.write("copies.cu", kLoopOfCopies);
  const auto kinds = [&](const char* size, const char* launches) {
    return error_kinds(
        here.grade_json({"run", "copies.cu", size, launches, "--seconds", "1"}).submission());
  };
  EXPECT_EQ(kinds("-DBYTES=4000000", "-DLAUNCHES=1"), Words{"unsupported"});
  EXPECT_EQ(kinds("-DBYTES=4", "-DLAUNCHES=0"), Words{"unsupported"});
  EXPECT_EQ(kinds("-DBYTES=4", "-DLAUNCHES=1"), Words{"timeout"});
}

TEST(Oversized, AHugeLibraryCallIsUngradedUnlessItLeavesItsBuffers) {
  const Workspace here;
  here.write("huge.cu", kHugeLibraryCall);
  const Outcome right = here.grade_json({"run", "huge.cu", "-DDEPTH=N", "--seconds", "1"});
  EXPECT_EQ(error_kinds(right.submission()), Words{"unsupported"}) << right;
  EXPECT_THAT(right.out, HasSubstr("--set N="));

  const Outcome wrong = here.grade_json({"run", "huge.cu", "-DDEPTH=4*N", "--seconds", "1"});
  EXPECT_EQ(error_kinds(wrong.submission()), Words{"out-of-bounds"}) << wrong;
}

}  // namespace
}  // namespace warpgrade::test
