// Kinds of code that nvcc accepts, with warnings at most, and that clang alone refuses.
#include <cooperative_groups.h>

#include <cstdio>

#ifdef __CUDA_ARCH__
#define ON_DEVICE __host__ __device__
#else
#define ON_DEVICE
#endif
#define BOTH __host__ __device__

ON_DEVICE int cube(int v) { return v * v * v; }

struct Point {
  int x;
  BOTH Point(int value = 1);
  __host__ __device__ int twice() const;
  int thrice() const;
};
Point::Point(int value) : x(value) {}
int Point::twice() const { return 2 * x; }
__device__ int Point::thrice() const { return 3 * x; }

__device__ int plus_one(int);
int plus_one(int v) { return v + 1; }

template <class T>
__device__ int early(T v) { return late(v); }
__device__ int late(int v) { return v; }

int host_only() { return 5; }
__host__ __device__ int used_by_host() { return host_only(); }
__host__ __device__ int used_by_device() { return threadIdx.x; }
inline __device__ int never_used() { return host_only(); }

#define LAST_ERROR cudaGetErrorString(cudaGetLastError())

const float kHalf = 0.5f;
const int kTwo = kHalf * 4;
__device__ int second_of(__shared__ int* values) { return values[1]; }
__device__ int size_of(cooperative_groups::thread_group group) { return group.size(); }

__global__ void loose(void* out, bool whole_grid) {
  __shared__ int pair[kTwo];
  pair[1] = 6 + used_by_device();
  auto block = cooperative_groups::this_thread_block();
  block.barrier_wait(block.barrier_arrive());
  *(int*)(out + 4) = second_of(pair);
  if (LAST_ERROR[0] != 'n' || whole_grid) size_of(cooperative_groups::this_grid());
}

__global__ void kernel(int*, int);
void kernel(int* out, int n) {
  __shared__ Point one, grid[2][2];
  __shared__ alignas(float4) float quad[4];
  static_assert(__alignof__(quad) == 16, "");
  one = grid[1][1] = Point(4);
  out[0] = plus_one(one.twice() + grid[1][1].thrice());
  out[1] = out > 0 && 0 < out && out != false;
  switch (n) {
    case 2:
      int chosen = 2;
      out[2] = chosen;
      break;
    case 3:
      out[2] = 3;
  }
  __device__ int kept;
  kept = 0;
#pragma unroll n
  for (int i = 0; i < n; i++) kept += cube(i) * 7;
  out[3] = early(kept) + (int)out % 4;
  out[4] = cooperative_groups::this_grid().dim_threads().x;
  __nv_atomic_fetch_add(&out[4], 2, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
  if (n == 0) printf("%d", blockDim);
}

#define UNROLL _Pragma("unroll")
#define DEVICE __device__

struct Plain {
  int v;
  __device__ Plain() = default;
  DEVICE Plain(const Plain&) = default;
};

template <class T>
__device__ T pick(T) { return 1; }
template <>
char pick<char>(char) { return 2; }
template long pick<long>(long);

template <class T>
struct Box {
  __device__ T get(T);
  __device__ int kind() { return 0; }
};
template <class U>
U Box<U>::get(U v) { return v; }
template <>
int Box<int>::kind() { return 3 + threadIdx.x; }

typedef int Count;
__device__ [[nodiscard]] int first_of(const Count n, int values[]);
int first_of(int n, int* values) { return values[0] + n; }

template <class T>
__device__ int next_x(T index) { return ++index.x; }
static int left_on_host() { return blockDim.x * blockIdx.x; }

const int kThree = ceil(5 / 2.0);

__global__ void spelt_otherwise(int* out, Plain plain) {
  const double scale = 1.5;
  const int kSix = scale * 4;
  __shared__ int cells[kThree + kSix];
  UNROLL
  out[0] = pick('a') * 10 + pick(0) + Box<int>().get(100) * Box<int>().kind();
  UNROLL for (int i = 0; i < 1; i++) cells[i] = strlen("four");
  out[1] = first_of(plain.v, cells) + sizeof cells;
  auto [x, y, z] = blockDim;
  typeof(*out) none = 0;
  int* nowhere = '\0';
  out[2] = next_x(threadIdx) + x + y + z + none + (nowhere != nullptr);
}

struct Text {
  ~Text() {}
};

int main(int argc, char* argv) {
  int* out;
  int got[5];
  cudaMalloc(&out, sizeof got);
  kernel<<<1, 1>>>(out, 2);
  cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost);
  printf("kernel: %d %d %d %d %d\n", got[0], got[1], got[2], got[3], got[4]);

  int n = 3;
  int zeros[n] = {0}, table[n][2] = {{1, 2}, {3}};
  char text[n] = "ab";
  if (n == 0) printf("%s %d", Text(), 'ы');
  printf("host: %d %d %d %d %s %d\n", zeros[2], table[1][0], table[1][1], table[0][1], text, cube(2));

  loose<<<1, 1>>>(out, false);
  void* bytes = out;
  bytes += 4;
  int(*rows)[n] = (int(*)[n])got;
  cudaMemcpy(&rows[1][0], bytes, 4, cudaMemcpyDeviceToHost);
  printf("loose: %d %d %s\n", got[3], used_by_host(), LAST_ERROR);

  Plain plain;
  plain.v = sizeof(void);
  spelt_otherwise<<<1, 1>>>(out, plain);
  cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost);
  printf("otherwise: %d %d %d\n", got[0], got[1], got[2]);
}
