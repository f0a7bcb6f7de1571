// The step after tiled.cu, where each multiply-add needs two loads from shared memory. Here a
// thread keeps 8 x 8 cells in registers, so 16 loads feed 64 multiply-adds. tuned.cu goes on from
// here.

#include <wb.h>

constexpr int kSide = 16;  // threads along a block's side
constexpr int kCells = 8;  // cells along a thread's side
constexpr int kTile = kSide * kCells;

__device__ float cell_or_zero(const float* matrix, int row, int col, int rows, int cols) {
  return row < rows && col < cols ? matrix[row * cols + col] : 0.0f;
}

// A thread's cells lie kSide apart, so neighbouring threads still touch neighbouring words.
__global__ void __launch_bounds__(kSide* kSide, 2)
    multiply(const float* a, const float* b, float* c, int m, int k, int n) {
  __shared__ float a_tile[kTile][kSide];
  __shared__ float b_tile[kSide][kTile];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * kTile + y;
  const int col = blockIdx.x * kTile + x;

  float sums[kCells][kCells] = {};
  for (int first = 0; first < k; first += kSide) {
    for (int offset = 0; offset < kTile; offset += kSide) {
      a_tile[y + offset][x] = cell_or_zero(a, row + offset, first + x, m, k);
      b_tile[y][x + offset] = cell_or_zero(b, first + y, col + offset, k, n);
    }
    __syncthreads();
    for (int step = 0; step < kSide; ++step) {
      float from_a[kCells], from_b[kCells];
#pragma unroll
      for (int i = 0; i < kCells; ++i) {
        from_a[i] = a_tile[y + i * kSide][step];
        from_b[i] = b_tile[step][x + i * kSide];
      }
#pragma unroll
      for (int i = 0; i < kCells; ++i) {
#pragma unroll
        for (int j = 0; j < kCells; ++j) sums[i][j] += from_a[i] * from_b[j];
      }
    }
    __syncthreads();
  }

#pragma unroll
  for (int i = 0; i < kCells; ++i) {
#pragma unroll
    for (int j = 0; j < kCells; ++j) {
      const int cell_row = row + i * kSide, cell_col = col + j * kSide;
      if (cell_row < m && cell_col < n) c[cell_row * n + cell_col] = sums[i][j];
    }
  }
}

int main(int argc, char** argv) {
  wbArg_t args = wbArg_read(argc, argv);
  int m = 0, k = 0, n = 0;
  float* a = (float*)wbImport(wbArg_getInputFile(args, 0), &m, &k);
  float* b = (float*)wbImport(wbArg_getInputFile(args, 1), &k, &n);
  float* c = (float*)malloc(sizeof(float) * m * n);

  float *device_a, *device_b, *device_c;
  cudaMalloc(&device_a, sizeof(float) * m * k);
  cudaMalloc(&device_b, sizeof(float) * k * n);
  cudaMalloc(&device_c, sizeof(float) * m * n);
  cudaMemcpy(device_a, a, sizeof(float) * m * k, cudaMemcpyHostToDevice);
  cudaMemcpy(device_b, b, sizeof(float) * k * n, cudaMemcpyHostToDevice);

  const dim3 grid((n + kTile - 1) / kTile, (m + kTile - 1) / kTile);
  multiply<<<grid, dim3(kSide, kSide)>>>(device_a, device_b, device_c, m, k, n);

  cudaMemcpy(c, device_c, sizeof(float) * m * n, cudaMemcpyDeviceToHost);
  wbSolution(args, c, m, n);
  cudaFree(device_c);
  cudaFree(device_b);
  cudaFree(device_a);
  free(c);
  free(b);
  free(a);
}
