// Mistakes that a program survives, so that one run can make them all. A comment gives words of the
// hint for the line below it. With `faulty` false, each line does what its hint says.
// clang-format off

#include <cublas_v2.h>
#include <cuda_pipeline.h>
#include <curand.h>

#include <cstdlib>
#include <type_traits>

#define T int(threadIdx.x)
#define I int(blockIdx.x * blockDim.x + threadIdx.x)

constexpr int kCount = 1 << 16;
constexpr cudaMemcpyKind kIn = cudaMemcpyHostToDevice;
int host[kCount];
__constant__ int table[4];
__device__ int variable[4];

int* zeros() {
  int* cells;
  cudaMalloc(&cells, sizeof host);
  cudaMemset(cells, 0, sizeof host);
  return cells;
}

template <bool faulty> __global__ void tested_then_added(int* count) {
  // hint: Decide from the value that the atomic returns
  if (faulty ? *count < 9 : atomicAdd(count, 1) < 9) atomicAdd(&count[!faulty], 1);
}

template <bool adds, bool reads> __global__ void summed_then_read(int* sum) {
  // hint: Read it in a second kernel launch
  if (adds && T == 0) atomicAdd(sum, 1); if (reads && I == 0) sum[1] = *sum;
}

template <bool faulty> __global__ void signalled_too_soon(int* cells) {
  if (I == 0) { atomicAdd(cells, 1); if (!faulty) __threadfence(); atomicExch(&cells[1], 1); }
  if (I != 32) return;
  while (atomicAdd(&cells[1], 0) == 0) {}
  __threadfence();
  // hint: between the atomic and the signal
  cells[2] = cells[0];
}

template <bool faulty> __global__ void ticket_reset(int* cells) {
  if (faulty && I == 0) *(volatile int*)cells = 0;
  // hint: Reset the counter before the launch
  if (I == 32 && atomicAdd(cells, 1) == 5) cells[1] = 1;
}

template <bool faulty> __global__ void relax(int* cost, int* changed) {
  const int offer = (faulty ? cost[I] : atomicAdd(&cost[I], 0)) - I;
  // hint: With atomicMin
  if (faulty ? offer < cost[I / 2] : offer < atomicMin(&cost[I / 2], offer)) { if (faulty) cost[I / 2] = offer; atomicExch(changed, 1); }
}

template <bool faulty> __global__ void looked_first(int* best) {
  // hint: Use atomics for both accesses
  if (I > (faulty ? *best : atomicAdd(best, 0))) atomicMax(best, I);
}

template <bool faulty> __global__ void all_write(int* cells) {
  // hint: let only one thread write
  if (faulty || T == 0) *cells = T;
}

template <bool faulty> __global__ void copy_not_awaited(int* cells) {
  __shared__ int tile[32];
  __pipeline_memcpy_async(&tile[T], &cells[T], sizeof(int));
  if (!faulty) __pipeline_commit(), __pipeline_wait_prior(0);
  // hint: Commit the copy and wait for it
  cells[32 + T] = tile[T];
}

template <bool faulty> __global__ void others_copy(int* cells) {
  __shared__ int tile[64];
  __pipeline_memcpy_async(&tile[T], &cells[T], sizeof(int));
  __syncthreads();
  __pipeline_commit(), __pipeline_wait_prior(0);
  if (!faulty) __syncthreads();
  // hint: Call __syncthreads() after the wait
  if (T >= 32) cells[64 + T] = tile[T % 32];
}

template <bool faulty> __global__ void unset_element(int* cells, int count) {
  int own[200];
  for (int i = 0; i < count + !faulty; ++i) own[i] = i;
  // hint: Give each element of the local array
  if (own[count + cells[1]] == 3) cells[0] = 1;
}

template <bool faulty> __global__ void short_index(int* cells, int index) {
  // hint: Keep the index in an int
  cells[std::conditional_t<faulty, short, int>(index + T)] = 1;
}

template <bool faulty> __global__ void global_index_in_shared() {
  __shared__ int tile[32];
  // hint: the block's shape
  tile[faulty ? I : T] = 1;
}

template <bool faulty> __global__ void writes_constant(int* cells) {
  // hint: or use global memory
  (faulty ? table : cells)[T] = 1;
}

template <int kBound> __global__ void __launch_bounds__(kBound) bounded() {}
__global__ void idle() {}
void not_a_kernel() {}

template <bool faulty> void kernels() {
  tested_then_added<faulty><<<2, 32>>>(zeros());
  int* sum = zeros();
  summed_then_read<true, faulty><<<2, 32>>>(sum);
  summed_then_read<false, !faulty><<<2, 32>>>(sum);
  signalled_too_soon<faulty><<<2, 32>>>(zeros());
  ticket_reset<faulty><<<2, 32>>>(zeros());
  relax<faulty><<<2, 32>>>(zeros(), zeros());
  looked_first<faulty><<<2, 32>>>(zeros());
  all_write<faulty><<<1, 32>>>(zeros());
  copy_not_awaited<faulty><<<1, 32>>>(zeros());
  others_copy<faulty><<<1, 64>>>(zeros());
  unset_element<faulty><<<1, 1>>>(zeros(), 150);
  global_index_in_shared<faulty><<<2, 32>>>();
  cudaDeviceReset();
  short_index<faulty><<<1, 1>>>(zeros(), 40000);
  cudaDeviceReset();
  writes_constant<faulty><<<1, 1>>>(zeros());
  cudaDeviceReset();
}

void launches(bool faulty) {
  // hint: Put the long dimension along x
  idle<<<faulty ? dim3(1, 65536) : dim3(65536, 1), 1>>>();
  // hint: raise the bound
  faulty ? bounded<32><<<1, 64>>>() : bounded<64><<<1, 64>>>();
  // hint: the bytes for one block
  idle<<<64, 256, (faulty ? 64 : 1) * 256 * sizeof(int)>>>();
  int resident, processors;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, idle, 1024, 0);
  cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0);
  // hint: Size the grid from cudaOccupancy
  cudaLaunchCooperativeKernel(idle, faulty ? 9999 : resident * processors, 1024, nullptr);
  // hint: Pass a __global__ function
  cudaLaunchKernel((void*)(faulty ? not_a_kernel : idle), 1, 1, nullptr, 0, 0);
}

void memory(bool faulty) {
  int *cells = zeros(), *other = nullptr, *pinned, *managed;
  size_t pitch;
  cudaMallocHost(&pinned, 64);
  cudaMallocManaged(&managed, 64);
  // hint: Pass the address of your variable
  cudaMalloc(faulty ? (void**)other : (void**)&other, 64);
  // hint: Allocate it before this call
  cudaMemcpy(other, host, 64, kIn);
  // hint: Print the size
  cudaMalloc(&other, faulty ? -64 : 64);
  // hint: Use cudaMemcpyToSymbol
  faulty ? cudaMemcpy(variable, host, 16, kIn) : cudaMemcpyToSymbol(variable, host, 16);
  // hint: Leave the direction out
  faulty ? cudaMemcpyToSymbol(table, host, 16, 0, cudaMemcpyDeviceToHost) : cudaMemcpyToSymbol(table, host, 16);
  // hint: a name such as cudaMemcpyHostToDevice
  cudaMemcpy(cells, host, 64, faulty ? cudaMemcpyKind(7) : kIn);
  // hint: without &. For host memory, use memset
  cudaMemset(faulty ? (void*)&cells : cells, 0, 4);
  cudaMallocPitch(&other, &pitch, 64, 2);
  // hint: Use the pitch from cudaMallocPitch
  cudaMemcpy2D(other, faulty ? 16 : pitch, host, 64, 64, 2, kIn);
  // hint: Allocate it with cudaHostAlloc
  cudaHostGetDevicePointer(&other, faulty ? host : pinned, 0);
  // hint: for memory from cudaMallocManaged
  cudaMemPrefetchAsync(faulty ? cells : managed, 64, 0);
  cudaHostRegister(host, 4096, 0);
  // hint: Register each range once
  if (faulty) cudaHostRegister(host, 4096, 0);
  // hint: the pointer that cudaHostRegister was given
  cudaHostUnregister(faulty ? host + 8192 : host);
  // hint: Keep the pointer that the allocation gave you
  cudaFree(cells + faulty);
  // hint: with cudaFreeHost
  faulty ? cudaFree(pinned) : cudaFreeHost(pinned);
  // hint: cudaMallocManaged with cudaFree
  faulty ? cudaFreeHost(managed) : cudaFree(managed);
  void* own = malloc(8);
  // hint: free for malloc
  faulty ? void(cudaFree(own)) : free(own);
}

void streams(bool faulty) {
  cudaEvent_t start{}, stop;
  cudaStream_t first, second;
  cudaGraph_t graph{};
  cudaGraphExec_t ready;
  float time;
  cudaStreamCreate(&first), cudaStreamCreate(&second), cudaEventCreate(&stop);
  if (!faulty) cudaEventCreate(&start);
  // hint: Call cudaEventCreate before
  cudaEventRecord(start);
  if (!faulty) cudaEventRecord(stop), cudaEventSynchronize(stop);
  // hint: Call cudaEventRecord on both
  cudaEventElapsedTime(&time, stop, stop);
  // hint: Create a stream, and give it to every launch
  cudaStreamBeginCapture(faulty ? nullptr : first, cudaStreamCaptureModeGlobal);
  if (faulty) cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
  cudaEventRecord(stop, first), cudaStreamWaitEvent(second, stop);
  idle<<<1, 1, 0, second>>>();
  if (!faulty) cudaEventRecord(stop, second), cudaStreamWaitEvent(first, stop);
  // hint: Record an event on the other stream
  cudaStreamEndCapture(first, &graph);
  // hint: Check what cudaStreamEndCapture
  cudaGraphInstantiate(&ready, graph, 0);
  cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
  // hint: wait after
  if (faulty) cudaStreamSynchronize(first);
  cudaStreamEndCapture(first, &graph);
  cudaStreamSynchronize(first);
  // hint: Destroy only streams that cudaStreamCreate made
  cudaStreamDestroy(faulty ? nullptr : first);
}

void textures(bool faulty) {
  cudaArray_t array{};
  const cudaChannelFormatDesc one = cudaCreateChannelDesc<int>(), three = cudaCreateChannelDesc(32, 32, 32, 0, cudaChannelFormatKindSigned);
  // hint: A texel has 1, 2 or 4 channels
  cudaMallocArray(&array, faulty ? &three : &one, 4, 4);
  // hint: Check what cudaMallocArray returned
  cudaMemcpy2DToArray(array, 0, 0, host, 16, 16, 4, kIn);
  if (faulty) cudaMallocArray(&array, &one, 4, 4);
  // hint: count its width in bytes
  cudaMemcpy2DToArray(array, 0, 0, host, 64, faulty ? 64 : 16, 4, kIn);
  cudaTextureObject_t texture;
  cudaTextureDesc plain{}, normalised{}, filtered{};
  normalised.readMode = cudaReadModeNormalizedFloat, filtered.filterMode = cudaFilterModeLinear;
  cudaResourceDesc in_array{cudaResourceTypeArray}, line{cudaResourceTypeLinear}, plane{cudaResourceTypePitch2D};
  in_array.res.array.array = array;
  // hint: Use cudaReadModeElementType
  cudaCreateTextureObject(&texture, &in_array, faulty ? &normalised : &plain, nullptr);
  // hint: or cudaFilterModePoint
  cudaCreateTextureObject(&texture, &in_array, faulty ? &filtered : &plain, nullptr);
  line.res.linear = {zeros() + faulty, one, 64};
  // hint: Start it where cudaMalloc's buffer starts
  cudaCreateTextureObject(&texture, &line, &plain, nullptr);
  plane.res.pitch2D = {zeros(), one, 5, 2, 20};
  if (!faulty) cudaMallocPitch(&plane.res.pitch2D.devPtr, &plane.res.pitch2D.pitchInBytes, 20, 2);
  // hint: Allocate with cudaMallocPitch
  cudaCreateTextureObject(&texture, &plane, &plain, nullptr);
}

void library_arguments(bool faulty) {
  float *x = (float*)zeros(), *y = (float*)zeros(), *unset, one = 1, zero = 0;
  cudaMalloc(&unset, 64);
  cublasHandle_t blas{};
  if (!faulty) cublasCreate(&blas);
  // hint: Create each handle
  cublasSscal(blas, 4, &one, x, 1);
  if (faulty) cublasCreate(&blas);
  // hint: The output is read too unless beta is 0
  cublasSgemv(blas, CUBLAS_OP_N, 2, 2, &one, x, 2, y, 1, faulty ? &one : &zero, unset, 1);
  // hint: Give C a buffer of its own
  cublasSgeam(blas, CUBLAS_OP_T, CUBLAS_OP_N, 2, 2, &one, x, 2, &zero, x, 2, faulty ? x : y, 2);
  curandGenerator_t generator;
  curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
  // hint: Round the count, and the buffer, up
  curandGenerateNormal(generator, x, faulty ? 3 : 4, 0, 1);
}

void library_memory(bool faulty) {
  const float one = 1;
  cublasHandle_t blas;
  cublasCreate(&blas);
  // hint: Allocate it with cudaMalloc and copy the data there
  cublasSscal(blas, 4, &one, (float*)(faulty ? host : zeros()), 1);
  cudaDeviceReset(), cublasCreate(&blas);
  // hint: against the allocation, which counts bytes
  cublasSscal(blas, faulty ? sizeof host : kCount, &one, (float*)zeros(), 1);
  cudaDeviceReset(), cublasCreate(&blas);
  float* freed = (float*)zeros();
  if (faulty) cudaFree(freed);
  // hint: Free the buffer only after the last call
  cublasSscal(blas, 4, &one, freed, 1);
}

int main(int, char** argv) {
  const bool faulty = argv[1][0] == 'f';
  faulty ? kernels<true>() : kernels<false>();
  for (const auto mistakes : {launches, memory, streams, textures, library_arguments, library_memory}) mistakes(faulty), cudaDeviceReset();
}
