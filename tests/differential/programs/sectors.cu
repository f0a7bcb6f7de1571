// Three ways to multiply matrices, whose global memory traffic is compared with Nsight Compute's.
// The width is off the tile and the sector, so that rows start at every alignment.

#include <initializer_list>

constexpr int kWidth = 150;
constexpr int kTile = 16;

__device__ void multiply_cell(const float* a, const float* b, float* c, int row, int column,
                              int width) {
  if (row >= width || column >= width) return;
  float sum = 0;
  for (int k = 0; k < width; ++k) sum += a[row * width + k] * b[k * width + column];
  c[row * width + column] = sum;
}

__global__ void naive(const float* a, const float* b, float* c, int width) {
  multiply_cell(a, b, c, blockIdx.x * kTile + threadIdx.x, blockIdx.y * kTile + threadIdx.y, width);
}

__global__ void coalesced(const float* a, const float* b, float* c, int width) {
  multiply_cell(a, b, c, blockIdx.y * kTile + threadIdx.y, blockIdx.x * kTile + threadIdx.x, width);
}

__global__ void tiled(const float* a, const float* b, float* c, int width) {
  __shared__ float left[kTile][kTile], right[kTile][kTile];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * kTile + y, column = blockIdx.x * kTile + x;
  float sum = 0;
  for (int start = 0; start < width; start += kTile) {
    left[y][x] = row < width && start + x < width ? a[row * width + start + x] : 0;
    right[y][x] = column < width && start + y < width ? b[(start + y) * width + column] : 0;
    __syncthreads();
    for (int k = 0; k < kTile; ++k) sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  if (row < width && column < width) c[row * width + column] = sum;
}

int main() {
  float* matrices[3];
  for (float*& matrix : matrices) {
    cudaMalloc(&matrix, kWidth * kWidth * sizeof(float));
    cudaMemset(matrix, 0, kWidth * kWidth * sizeof(float));
  }
  const int blocks = (kWidth + kTile - 1) / kTile;
  for (auto kernel : {naive, coalesced, tiled}) {
    kernel<<<dim3(blocks, blocks), dim3(kTile, kTile)>>>(matrices[0], matrices[1], matrices[2],
                                                         kWidth);
  }
  for (float* matrix : matrices) cudaFree(matrix);
  return cudaGetLastError();
}
