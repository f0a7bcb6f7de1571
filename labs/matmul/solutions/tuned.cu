// A float32 matrix product that keeps the multiply-add units busy.
//
// A warp scheduler issues one instruction a cycle, so every instruction that is not a multiply-add
// is lost arithmetic, and so is every wait. Three levels of tiles remove the instructions:
//   - a block computes kBlockRows x kBlockColumns of C, from slices of A and B in shared memory,
//   - a warp takes a compact part of that, so its lanes mostly read the same shared words,
//   - a thread keeps kThreadRows x kThreadColumns sums in registers, fed by 16-byte loads.
// Fetching ahead removes the waits. While one slice is multiplied the next is on its way from
// global memory, and while one step is multiplied the next is on its way from shared memory.

#include <wb.h>

// The best of a search over these sizes on an H100. Another card may prefer others.
constexpr int kBlockRows = 128;
constexpr int kBlockColumns = 128;
constexpr int kSliceDepth = 8;
constexpr int kThreadRows = 8;
constexpr int kThreadColumns = 16;
constexpr int kLaneRows = 8;
constexpr int kBlocksPerMultiprocessor = 2;

constexpr int kLaneColumns = 32 / kLaneRows;
constexpr int kWarpRows = kLaneRows * kThreadRows;
constexpr int kWarpColumns = kLaneColumns * kThreadColumns;
constexpr int kThreads = kBlockRows * kBlockColumns / (kThreadRows * kThreadColumns);
constexpr int kFoursOfA = kBlockRows * kSliceDepth / (4 * kThreads);  // loaded by each thread
constexpr int kFoursOfB = kBlockColumns * kSliceDepth / (4 * kThreads);

struct Matrix {
  float* cells;
  int rows;
  int columns;
};

// A is stored transposed, so that a thread's rows are adjacent. The four spare cells move each line
// to other banks, which spreads out the stores that transpose it.
struct alignas(16) Slice {
  float a[kSliceDepth][kBlockRows + 4];
  float b[kSliceDepth][kBlockColumns];
};

// One thread's share of a slice, on its way from global to shared memory.
struct Fetched {
  float4 a[kFoursOfA];
  float4 b[kFoursOfB];
};

// What one thread multiplies in one step: part of a column of A, and part of a row of B.
struct Operands {
  float4 a[kThreadRows / 4];
  float4 b[kThreadColumns / 4];
};

struct Position {
  int row;
  int column;
};

__device__ float element(const float4& four, int i) {
  return i == 0 ? four.x : i == 1 ? four.y : i == 2 ? four.z : four.w;
}

// Where a thread's i-th group of four cells lies in a tile of this width.
__device__ Position share_of_tile(int i, unsigned width) {
  const unsigned cell = 4 * threadIdx.x;
  return {int(cell / width + i * (4 * kThreads / width)), int(cell % width)};
}

// With kWholeTiles there are no edges to check, and rows are aligned for 16-byte accesses.
// Otherwise cells past the edge read as zero, which leaves the sums as they are.
template <bool kWholeTiles>
__device__ float4 load_four(Matrix matrix, Position at, size_t offset) {
  const float* cells = matrix.cells + offset;
  if (kWholeTiles) return *reinterpret_cast<const float4*>(cells);
  const int inside = at.row < matrix.rows ? matrix.columns - at.column : 0;
  return make_float4(inside > 0 ? cells[0] : 0, inside > 1 ? cells[1] : 0,
                     inside > 2 ? cells[2] : 0, inside > 3 ? cells[3] : 0);
}

template <bool kWholeTiles>
__device__ Fetched fetch(Matrix a, Matrix b, int depth) {
  Fetched fetched;
#pragma unroll
  for (int i = 0; i < kFoursOfA; ++i) {
    Position at = share_of_tile(i, kSliceDepth);
    at.row += blockIdx.y * kBlockRows;
    const size_t first = size_t(at.row) * a.columns + at.column;
    fetched.a[i] = load_four<kWholeTiles>(a, {at.row, at.column + depth}, first + depth);
  }
#pragma unroll
  for (int i = 0; i < kFoursOfB; ++i) {
    Position at = share_of_tile(i, kBlockColumns);
    at.column += blockIdx.x * kBlockColumns;
    const size_t first = size_t(at.row) * b.columns + at.column;
    fetched.b[i] =
        load_four<kWholeTiles>(b, {at.row + depth, at.column}, first + size_t(depth) * b.columns);
  }
  return fetched;
}

__device__ void put(const Fetched& fetched, Slice& slice) {
#pragma unroll
  for (int i = 0; i < kFoursOfA; ++i) {
    const Position at = share_of_tile(i, kSliceDepth);
#pragma unroll
    for (int j = 0; j < 4; ++j) slice.a[at.column + j][at.row] = element(fetched.a[i], j);
  }
#pragma unroll
  for (int i = 0; i < kFoursOfB; ++i) {
    const Position at = share_of_tile(i, kBlockColumns);
    *reinterpret_cast<float4*>(&slice.b[at.row][at.column]) = fetched.b[i];
  }
}

// A thread's cells come in squares of 4 x 4, interleaved with those of the other lanes, so that
// the lanes of a warp read adjacent words. Four neighbouring lanes take 2 x 2 squares, so that they
// share what they read of both A and B. This is the corner of a thread's first square.
__device__ Position first_square() {
  constexpr int kWarpsAcross = kBlockColumns / kWarpColumns;
  const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  return {warp / kWarpsAcross * kWarpRows + 4 * (lane / (2 * kLaneColumns) * 2 + lane % 2),
          warp % kWarpsAcross * kWarpColumns + 4 * (lane / 2 % kLaneColumns)};
}

__device__ Operands read_operands(const Slice& slice, int step, Position corner) {
  Operands operands;
#pragma unroll
  for (int i = 0; i < kThreadRows / 4; ++i) {
    operands.a[i] =
        *reinterpret_cast<const float4*>(&slice.a[step][corner.row + i * 4 * kLaneRows]);
  }
#pragma unroll
  for (int i = 0; i < kThreadColumns / 4; ++i) {
    operands.b[i] =
        *reinterpret_cast<const float4*>(&slice.b[step][corner.column + i * 4 * kLaneColumns]);
  }
  return operands;
}

using Sums = float[kThreadRows][kThreadColumns];

// Every other row runs backwards, so that each multiply-add has an operand in common with the one
// before, which the hardware then does not fetch from the register file again.
__device__ void multiply_add(const Operands& operands, Sums& sums) {
#pragma unroll
  for (int i = 0; i < kThreadRows; ++i) {
#pragma unroll
    for (int turn = 0; turn < kThreadColumns; ++turn) {
      const int j = i % 2 == 0 ? kThreadColumns - 1 - turn : turn;
      sums[i][j] += element(operands.a[i / 4], i % 4) * element(operands.b[j / 4], j % 4);
    }
  }
}

template <bool kWholeTiles>
__device__ void write_sums(const Sums& sums, Position corner, Matrix c) {
#pragma unroll
  for (int i = 0; i < kThreadRows; ++i) {
    const int row = blockIdx.y * kBlockRows + corner.row + i / 4 * 4 * kLaneRows + i % 4;
#pragma unroll
    for (int j = 0; j < kThreadColumns; j += 4) {
      const int column = blockIdx.x * kBlockColumns + corner.column + j * kLaneColumns;
      float* cells = c.cells + size_t(row) * c.columns + column;
      if (kWholeTiles) {
        *reinterpret_cast<float4*>(cells) =
            make_float4(sums[i][j], sums[i][j + 1], sums[i][j + 2], sums[i][j + 3]);
      } else {
#pragma unroll
        for (int cell = 0; cell < 4; ++cell) {
          if (row < c.rows && column + cell < c.columns) cells[cell] = sums[i][j + cell];
        }
      }
    }
  }
}

template <bool kWholeTiles>
__global__ void __launch_bounds__(kThreads, kBlocksPerMultiprocessor)
    multiply(Matrix a, Matrix b, Matrix c) {
  // With two slices, one barrier for each is enough: one is filled while the other is read.
  __shared__ Slice slices[2];
  const Position corner = first_square();
  Sums sums = {};

  put(fetch<kWholeTiles>(a, b, 0), slices[0]);
  __syncthreads();
  Operands operands = read_operands(slices[0], 0, corner);

  int current = 0;
  for (int depth = kSliceDepth; depth < a.columns; depth += kSliceDepth) {
    const Fetched fetched = fetch<kWholeTiles>(a, b, depth);
#pragma unroll
    for (int next_step = 1; next_step <= kSliceDepth; ++next_step) {
      if (next_step == kSliceDepth) {
        current ^= 1;
        put(fetched, slices[current]);
        __syncthreads();
      }
      const Operands next = read_operands(slices[current], next_step % kSliceDepth, corner);
      multiply_add(operands, sums);
      operands = next;
    }
  }
  // The last slice has nothing to fetch.
#pragma unroll
  for (int step = 0; step < kSliceDepth; ++step) {
    multiply_add(read_operands(slices[current], step, corner), sums);
  }
  write_sums<kWholeTiles>(sums, corner, c);
}

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  wbLog(ERROR, cudaGetErrorString(status));
  exit(1);
}

size_t bytes_of(Matrix matrix) { return sizeof(float) * matrix.rows * matrix.columns; }

Matrix import_to_device(const char* file) {
  Matrix matrix{};
  void* cells = wbImport(file, &matrix.rows, &matrix.columns);
  check(cudaMalloc(&matrix.cells, bytes_of(matrix)));
  check(cudaMemcpy(matrix.cells, cells, bytes_of(matrix), cudaMemcpyHostToDevice));
  free(cells);
  return matrix;
}

int main(int argc, char** argv) {
  wbArg_t args = wbArg_read(argc, argv);
  const Matrix a = import_to_device(wbArg_getInputFile(args, 0));
  const Matrix b = import_to_device(wbArg_getInputFile(args, 1));
  Matrix c{nullptr, a.rows, b.columns};
  check(cudaMalloc(&c.cells, bytes_of(c)));

  const dim3 grid((c.columns + kBlockColumns - 1) / kBlockColumns,
                  (c.rows + kBlockRows - 1) / kBlockRows);
  if (c.rows % kBlockRows == 0 && c.columns % kBlockColumns == 0 && a.columns % kSliceDepth == 0) {
    multiply<true><<<grid, kThreads>>>(a, b, c);
  } else {
    multiply<false><<<grid, kThreads>>>(a, b, c);
  }
  check(cudaGetLastError());

  std::vector<float> product(size_t(c.rows) * c.columns);
  check(cudaMemcpy(product.data(), c.cells, bytes_of(c), cudaMemcpyDeviceToHost));
  wbSolution(args, product.data(), c.rows, c.columns);
  for (const Matrix& matrix : {a, b, c}) check(cudaFree(matrix.cells));
}
