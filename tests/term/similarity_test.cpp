#include "similarity/similarity.h"

#include <gmock/gmock.h>

#include "report/sample_class.h"

namespace warpgrade::similarity {
namespace {

const std::string kStarter = R"(int main(int argc, char** argv) {
  wbArg_t args = wbArg_read(argc, argv);
  float* input = (float*)wbImport(wbArg_getInputFile(args, 0), &length);
  wbSolution(args, output, length);
}
)";

const std::string kOriginal = R"(__global__ void sum(float* in, float* out, int n) {
  __shared__ float part[256];
  int t = threadIdx.x;
  int i = blockIdx.x * 512 + t;
  part[t] = (i < n ? in[i] : 0) + (i + 256 < n ? in[i + 256] : 0);
  for (int s = 128; s > 0; s >>= 1) {
    __syncthreads();
    if (t < s) part[t] += part[t + s];
  }
  if (t == 0) atomicAdd(out, part[0]);
}
)";

const std::string kDisguised = R"(// My own work.
__global__ void total(const float* x, float* y, int size)
{
  const int lane = threadIdx.x; /* first */
  __shared__ float buffer[256];
  int k = blockIdx.x*512 + lane;
  buffer[lane] = (k < size ? x[k] : 0) + (k + 256 < size ? x[k + 256] : 0);
  for (int step = 128; step > 0; step >>= 1) { __syncthreads();
    if (lane < step) { buffer[lane] += buffer[lane + step]; } }
  if (lane == 0) { atomicAdd(y, buffer[0]); }
}
)";

const std::string kIndependent = R"(__global__ void sum(float* in, float* out, int n) {
  float own = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) own += in[i];
  for (int d = 16; d > 0; d /= 2) own += __shfl_down_sync(~0u, own, d);
  if (threadIdx.x % 32 == 0) atomicAdd(out, own);
}
)";

model::Result class_with(const std::vector<std::string>& programs) {
  model::Result result{.starter = {{"a.cu", kStarter}}};
  for (const std::string& program : programs) {
    result.submissions.push_back(
        {.id = std::to_string(result.submissions.size()), .sources = {{"a.cu", program}}});
  }
  return result;
}

TEST(Similarity, ACopyRanksFirstWhateverItsNamesCommentsAndOrder) {
  const auto pairs = similar_pairs(
      class_with({kIndependent + kStarter, kOriginal + kStarter, kStarter + kDisguised}));
  ASSERT_GE(pairs.size(), 2);
  EXPECT_EQ(pairs[0].first + pairs[0].second, "12");
  EXPECT_GT(pairs[0].similarity, 0.6);
  EXPECT_LT(pairs[1].similarity, 0.25);
  EXPECT_FALSE(pairs[0].identical);
  EXPECT_EQ(pairs[0].in_first.back().last, 10);
}

TEST(Similarity, IdenticalFilesAreNamedButNotTheStarterOrAGroupsOwn) {
  model::Result result =
      class_with({kStarter, kStarter, kOriginal, kOriginal, kIndependent, kIndependent});
  result.submissions[4].hand_in = result.submissions[5].hand_in = {.group = "g"};
  const auto pairs = similar_pairs(result);
  EXPECT_EQ(pairs.at(0).first + pairs.at(0).second, "23");
  EXPECT_TRUE(pairs[0].identical);
  EXPECT_EQ(std::ranges::count(pairs, true, &model::SimilarPair::identical), 1);
}

}  // namespace
}  // namespace warpgrade::similarity
