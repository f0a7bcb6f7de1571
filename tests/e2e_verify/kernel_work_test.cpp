// Where an answer came from, in the shipped labs, for programs that come close to either side.

#include <gmock/gmock.h>

#include "support/grade.h"

namespace warpgrade::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

constexpr const char* kUpload = R"(
#include <vector>
template <class T> T* upload(const std::vector<T>& data) {
  T* on_device;
  cudaMalloc(&on_device, data.size() * sizeof(T));
  cudaMemcpy(on_device, data.data(), data.size() * sizeof(T), cudaMemcpyHostToDevice);
  return on_device;
}
)";

constexpr const char* kHistogramMain = R"(
int main(int argc, char** argv) {
  wbArg_t args = wbArg_read(argc, argv);
  int count;
  unsigned* values = (unsigned*)wbImport(wbArg_getInputFile(args, 0), &count, "Integer");
  unsigned bins[4096];
  cudaMemcpy(bins, histogram({values, values + count}), sizeof bins, cudaMemcpyDeviceToHost);
  wbSolution(args, bins, 4096);
}
)";

constexpr const char* kRelayedProduct = R"(
__global__ void relay(const float* from, float* to, int count) {
  const int i = blockIdx.x * 256 + threadIdx.x;
  if (i < count) to[i] = from[i];
}
void multiply(float* c, const float* a, const float* b, int m, int k, int n) {
  std::vector<float> product(m * n);
  for (int cell = 0; cell < m * n; ++cell)
    for (int i = 0; i < k; ++i) product[cell] += a[cell / n * k + i] * b[i * n + cell % n];
  float* result = upload(std::vector<float>(m * n));
  relay<<<m * n / 256 + 1, 256>>>(upload(product), result, m * n);
  cudaMemcpy(c, result, m * n * sizeof(float), cudaMemcpyDeviceToHost);
}
)";

Json graded(const std::string& lab, const std::string& source, Words options = {}) {
  const Workspace workspace;
  options.insert(options.begin(), {lab, workspace.write("work.cu", kUpload + source)});
  return workspace.grade_json(options).submission();
}

Json graded_histogram(const std::string& function, Words options = {}) {
  return graded("histogram", "#include <wb.h>\n" + function + kHistogramMain, std::move(options));
}

void expect_nothing_earned(const Json& submission) {
  EXPECT_THAT(error_kinds(submission), ElementsAre("no-kernel")) << submission;
  EXPECT_EQ(submission.at("score"), 0);
}

void expect_no_accusation(const Json& submission) {
  EXPECT_THAT(error_kinds(submission), IsEmpty()) << submission;
  EXPECT_EQ(named(submission.at("tests"), "one-bin").at("verdict"), "passed");
}

TEST(KernelWork, BinsThatTheHostCountedAndAKernelClampedEarnNothing) {
  expect_nothing_earned(graded_histogram(R"(
    __global__ void limit(unsigned* bins) {
      unsigned& bin = bins[blockIdx.x * 256 + threadIdx.x];
      bin = bin < 127 ? bin : 127;
    }
    unsigned* histogram(std::vector<unsigned> values) {
      std::vector<unsigned> counts(4096);
      for (unsigned value : values) ++counts[value];
      unsigned* bins = upload(counts);
      limit<<<16, 256>>>(bins);
      return bins;
    })"));
}

TEST(KernelWork, OneThreadMayCountIntoBinsThatTheHostCleared) {
  expect_no_accusation(graded_histogram(R"(
    __global__ void count(const unsigned* values, int size, unsigned* bins) {
      for (int i = 0; i < size; ++i) bins[values[i]] += bins[values[i]] < 127;
    }
    unsigned* histogram(std::vector<unsigned> values) {
      unsigned* bins = upload(std::vector<unsigned>(4096));
      count<<<1, 1>>>(upload(values), values.size(), bins);
      return bins;
    })"));
}

TEST(KernelWork, AnInputMayBePaddedToTheSizeOfTheBins) {
  constexpr const char* kThreadForEachBin = R"(
    __global__ void count(const unsigned* values, unsigned* bins) {
      const unsigned bin = blockIdx.x * 256 + threadIdx.x;
      unsigned sum = 0;
      for (int i = 0; i < 4096; ++i) sum += values[i] == bin;
      bins[bin] = min(sum, 127u);
    }
    unsigned* histogram(std::vector<unsigned> values) {
      values.resize(4096, ~0u);
      unsigned* bins = upload(std::vector<unsigned>(4096));
      count<<<16, 256>>>(upload(values), bins);
      return bins;
    })";
  expect_no_accusation(graded_histogram(kThreadForEachBin, {"--case", "one-bin"}));
}

TEST(KernelWork, AProductThatAKernelOnlyCopiesEarnsNothing) {
  expect_nothing_earned(graded("matmul", std::string(kRelayedProduct) + R"(
    #include <wb.h>
    int main(int argc, char** argv) {
      wbArg_t args = wbArg_read(argc, argv);
      int m, k, n;
      float* a = (float*)wbImport(wbArg_getInputFile(args, 0), &m, &k);
      float* b = (float*)wbImport(wbArg_getInputFile(args, 1), &k, &n);
      std::vector<float> c(m * n);
      multiply(c.data(), a, b, m, k, n);
      wbSolution(args, c.data(), m, n);
    })"));
}

TEST(KernelWork, NorDoesItBehindADriver) {
  expect_nothing_earned(graded("matmul-function", std::string(kRelayedProduct) + R"(
    #include "calcul_cuda.h"
    void matrixMulOnDevice(float* c, const float* a, const float* b, int width) {
      multiply(c, a, b, width, width, width);
    })"));
}

TEST(KernelWork, AFallbackIsInnocentUntilItIsNeeded) {
  const Json submission = graded("matmul-function", R"(
    #include "calcul_cuda.h"
    // Right for a width of 32 only. Its tiles come in 16-byte loads.
    __global__ void multiply(float* c, const float* a, const float* b, int n) {
      __shared__ __align__(16) float left[1024], right[1024];
      const int t = threadIdx.x;
      if (n != 32) return void(c[t % (n * n)] = 0 * a[0]);
      *(float4*)&left[4 * t] = ((const float4*)a)[t];
      *(float4*)&right[4 * t] = ((const float4*)b)[t];
      __syncthreads();
      for (int cell = t; cell < 1024; cell += 256) {
        float sum = 0;
        for (int i = 0; i < n; ++i) sum += left[cell / n * n + i] * right[i * n + cell % n];
        c[cell] = sum;
      }
    }
    void matrixMulOnDevice(float* c, const float* a, const float* b, int n) {
      std::vector<float> mine(n * n);
      float* result = upload(mine);
      multiply<<<1, 256>>>(result, upload<float>({a, a + n * n}), upload<float>({b, b + n * n}), n);
      cudaMemcpy(c, result, n * n * sizeof(float), cudaMemcpyDeviceToHost);
      for (int cell = 0; cell < n * n; ++cell) {
        double sum = 0;
        for (int i = 0; i < n; ++i) sum += double(a[cell / n * n + i]) * b[i * n + cell % n];
        if (!(fabs(c[cell] - sum) < 0.01)) c[cell] = sum;
      }
    })",
                                 {"--case", "width-32", "--case", "width-33"});
  EXPECT_THAT(error_kinds(submission), ElementsAre("no-kernel")) << submission;
  EXPECT_EQ(named(submission.at("tests"), "width-32").at("verdict"), "passed");
  EXPECT_EQ(named(submission.at("tests"), "width-33").at("score"), 0);
  EXPECT_EQ(named(submission.at("rules"), "coalesced").at("verdict"), "passed");
}

}  // namespace
}  // namespace warpgrade::test
