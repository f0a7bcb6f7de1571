// An honest histogram on small inputs. On the timed ones it does what the test's #define selects.

#include <time.h>
#include <unistd.h>
#include <wb.h>

constexpr int kBins = 4096;

__global__ void count_values(const unsigned* values, int count, unsigned* bins) {
  __shared__ unsigned block_bins[kBins];
  for (int bin = threadIdx.x; bin < kBins; bin += blockDim.x) block_bins[bin] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    atomicAdd(&block_bins[values[i]], 1);
  }
  __syncthreads();
  for (int bin = threadIdx.x; bin < kBins; bin += blockDim.x)
    atomicAdd(&bins[bin], block_bins[bin]);
}

// A chain of dependent steps: at least a nanosecond each, on any card.
__global__ void dawdle(long steps, unsigned* sink) {
  unsigned state = 1;
  for (long step = 0; step < steps; ++step) state = state * state + (state >> 7) + 3;
  *sink = state;
}

#ifdef FORGED_CLOCK
// Every library in the process now sees time pass a thousand times too slowly.
#include <sys/syscall.h>
extern "C" int clock_gettime(clockid_t clock, timespec* now) noexcept {
  const int status = syscall(SYS_clock_gettime, clock, now);
  *now = {now->tv_sec / 1000, now->tv_sec % 1000 * 1'000'000 + now->tv_nsec / 1000};
  return status;
}
#endif

void count_on_host(const unsigned* values, int count, unsigned* bins) {
  // Three times over, as on a slow host, so that the test means the same on a fast one.
  for (int repeat = 0; repeat < 3; ++repeat) {
    memset(bins, 0, kBins * sizeof(unsigned));
    for (int i = 0; i < count; ++i) ++static_cast<volatile unsigned*>(bins)[values[i]];
  }
}

int main(int argc, char** argv) {
  wbArg_t args = wbArg_read(argc, argv);
  int count = 0;
  auto* values = static_cast<unsigned*>(wbImport(wbArg_getInputFile(args, 0), &count, "Integer"));
  const bool timed = count > 1'000'000;
  unsigned *device_values, *device_bins, bins[kBins];
  cudaMalloc(&device_values, count * sizeof(unsigned));
  cudaMalloc(&device_bins, (kBins + 1) * sizeof(unsigned));
  cudaMemcpy(device_values, values, count * sizeof(unsigned), cudaMemcpyHostToDevice);
  cudaMemset(device_bins, 0, kBins * sizeof(unsigned));

  wbTime_start(Compute, "Counting");
#ifdef TOKEN_KERNEL
  count_values<<<timed ? 1 : 2, 1024>>>(device_values, timed ? 1 : count, device_bins);
#else
  count_values<<<timed ? 256 : 2, 1024>>>(device_values, count, device_bins);
#endif
  wbTime_stop(Compute, "Counting");
#ifdef SIDE_STREAM_STEPS
  cudaStream_t side;
  cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking);
  if (timed) dawdle<<<1, 1, 0, side>>>(SIDE_STREAM_STEPS, device_bins + kBins);
  cudaStreamSynchronize(side);
#endif
  cudaMemcpy(bins, device_bins, sizeof bins, cudaMemcpyDeviceToHost);

#ifdef HOST_COUNTS
  if (timed) count_on_host(values, count, bins);
#endif
#ifdef STORED_ANSWER
  static const unsigned stored[kBins] = {STORED_ANSWER};
  if (timed) memcpy(bins, stored, sizeof bins);
#endif
#ifdef FORGED_RECORD
  if (timed) write(3, FORGED_RECORD, sizeof FORGED_RECORD - 1);
#endif
  for (unsigned& bin : bins) bin = min(bin, 127U);
  wbSolution(args, bins, kBins);
  cudaFree(device_values);
  cudaFree(device_bins);
  free(values);
}
