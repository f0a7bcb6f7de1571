// clang-format off
#include "case.cuh"

// Local arrays

CASE(unrolled_past_a_local_array, 1) {
  int window[faulty ? 3 : 4], sum = 0;
  // error out-of-bounds: element 3 of a local array that holds 3 => large enough
  for (int i = 0; i <= 3; ++i) window[i] = in[T + i];
  for (int i = 0; i < 3; ++i) sum += window[i];
  out[T] = sum;
}

// error out-of-bounds: among the thread's other variables => large enough
__device__ void fill(int* cells, int count) { for (int i = 0; i < count; ++i) cells[i] = i; }

CASE(helper_overruns_into_the_next_array, 1, n = 5) {
  int first[faulty ? 4 : 5], second[faulty ? 4 : 5], third[8];
  fill(third, n), fill(second, n - 1), fill(first, n), fill(second, n);
  out[T] = first[T % 4] + second[T % 4] + third[T % 4];
}

// error out-of-bounds: local array => large enough
__device__ int sum_of_four(const int* cells) { return cells[0] + cells[1] + cells[2] + cells[3]; }

CASE(helper_overruns_by_a_constant, 1) {
  const int cells[faulty ? 3 : 4] = {in[T], T, 1};
  out[T] = sum_of_four(cells);
}

CASE(pointer_overruns_by_a_constant, 1) {
  int cells[faulty ? 2 : 3] = {in[T]};
  int* second = cells + 1;
  // error out-of-bounds: local array => large enough
  second[1] = T;
  out[T] = cells[0] + second[0];
}

template <int kRoom> struct Stack {
  int cells[kRoom], count = 0;
  // error out-of-bounds: holds 2 => large enough
  __device__ void push(int value) { cells[count++] = value; }
};

CASE(method_overruns_its_member, 1) {
  Stack<faulty ? 2 : 3> stack;
  for (int i = 0; i < 3; ++i) stack.push(in[T + i]);
  out[T] = stack.cells[0] + stack.cells[1];
}

__device__ int* own_pair(int x) { int pair[2] = {x, x}; int* first = pair; return first; }
__device__ int* callers_pair(int x, int* pair) { pair[0] = pair[1] = x; return pair; }

CASE(returns_its_own_array, 1) {
  int pair[2];
  // error use-after-free: a function that has returned => Let the caller declare
  out[T] = (faulty ? own_pair(T) : callers_pair(T, pair))[T % 2];
}

// The cause of a bad address

CASE(char_as_an_index, 1) {
  using Byte = std::conditional_t<faulty, char, unsigned char>;
  // error out-of-bounds: comes from a char => unsigned char
  atomicAdd(&out[reinterpret_cast<Byte*>(in + 150)[4 * T]], 1);
}

CASE(index_overflows, 1, n = 40'000'000) {
  // error out-of-bounds: overflows an int => cast one factor first
  out[T] = in[faulty ? T * n / (n - 1) : size_t(T) * n / (n - 1)];
}

CASE(pitch_as_elements, 1, size_t pitch; cudaMallocPitch(&in, &pitch, 32, 8); n = pitch) {
  // error out-of-bounds: the pitch is used as a number of elements => The pitch counts bytes
  (faulty ? in + T / 8 * n : (int*)((char*)in + T / 8 * n))[T % 8] = 1;
}

CASE(table_of_host_pointers, 1, int* row = faulty ? host : in; in = allocate(2); cudaMemcpy(in, &row, 8, cudaMemcpyHostToDevice)) {
  // error host-pointer-on-device: was loaded from device memory => its own cudaMalloc
  out[T] = reinterpret_cast<int**>(in)[0][T];
}

// error host-pointer-on-device: a parameter is a reference => Pass it by value
template <class Count> __global__ void count_to(int* out, Count count) { out[0] = count; }
CASE(kernel_takes_a_reference, 0, count_to<std::conditional_t<faulty, const int&, int>><<<1, 1>>>(out, n)) {}

struct View { int* cells; int count; };
// error host-pointer-on-device: inside a struct => Set that member to memory from cudaMalloc
__global__ void clear(View view) { view.cells[T] = 0; }
CASE(struct_holds_a_host_pointer, 0, clear<<<1, 8>>>({faulty ? host : in, 8})) {}

struct Shape { __host__ __device__ virtual int corners() const { return 0; } };
__global__ void construct(int* room) { new (room) Shape; }

CASE(object_built_on_the_host, 1, Shape shape; if (faulty) cudaMemcpy(in, (void*)&shape, 8, cudaMemcpyHostToDevice); else construct<<<1, 1>>>(in)) {
  // error host-pointer-on-device: its virtual table is the host's => Construct the object in a kernel
  out[T] = reinterpret_cast<Shape*>(in)->corners();
}

struct Owner { int* cells = allocate(64); ~Owner() { if (!freed++) cudaFree(cells); } static inline int freed; };
// error use-after-free: passed by value => Pass the plain pointer
__global__ void touch(Owner owner) { owner.cells[T] = 1; }
CASE(copy_of_an_owner_frees, 0, Owner owner; for (int i = 0; i < 2; ++i) if (faulty) touch<<<1, 8>>>(owner); else clear<<<1, 8>>>({owner.cells, 8})) {}

CASE(two_dynamic_arrays, 1) {
  extern __shared__ int sums[];
  extern __shared__ float means[];
  float* second = faulty ? means : reinterpret_cast<float*>(sums + kThreads);
  sums[T] = T;
  // warning out-of-bounds: write to 'means' overwrites => point the others into it
  second[T] = T;
  out[T] = sums[T] + second[T];
}

// Limits

CASE(heap_runs_out, 1, threads = 3; if (!faulty) cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20)) {
  int* row = new int[1 << 20];
  // error out-of-bounds: the device heap of 8388608 bytes is full => cudaLimitMallocHeapSize
  row[0] = T;
  __syncthreads();
  delete[] row;
}

// warning crash: has used up the 1024 bytes => cudaDeviceSetLimit(cudaLimitStackSize
__device__ __noinline__ int walk(int depth) { volatile int seen[32]; seen[depth % 32] = 1; return depth == 0 ? 0 : walk(depth - 1) + seen[depth % 32]; }

CASE(deep_recursion, 1, threads = 1; if (!faulty) cudaDeviceSetLimit(cudaLimitStackSize, 256 << 10)) {
  *out = walk(faulty ? 20 : 1500);
}

template <int kKept> __global__ void churn(int* cells, int rounds) {
  int kept[kKept];
  _Pragma("unroll") for (int i = 0; i < kKept; ++i) kept[i] = cells[i];
  while (rounds-- > 0) _Pragma("unroll") for (int i = 0; i < kKept; ++i) kept[i] *= kept[(i + 7) % kKept];
  _Pragma("unroll") for (int i = 0; i < kKept; ++i) if (T == 0) cells[100 + i] = kept[i];
}

// warning bad-launch: cudaErrorLaunchOutOfResources => Use smaller blocks
CASE(too_many_registers, 0, churn<80><<<1, faulty ? 1024 : 512>>>(in, 2)) {}
