// clang-format off
#include "case.cuh"

// Unset and undefined values

__global__ void first_ten(const int* from, int* to) { if (T < 10) to[T] = from[T]; }

template <bool faulty> __global__ void scan(const int* in, int* sums, int n) {
  __shared__ int s[kThreads];
  if (T < n || !faulty) s[T] = T < n ? in[T] : 0;
  __syncthreads();
  int sum = 0;
  // warning uninitialized-read: reaches global memory => padding included
  for (int i = 0; i <= T; ++i) sum += s[i];
  sums[T] = sum;
}

CASE(unset_padding_stays_on_the_device, 0, int* sums = allocate(64); scan<faulty><<<1, 64>>>(in, sums, 10); first_ten<<<1, 64>>>(sums, out)) {}

CASE(unset_member, 1) {
  // error uninitialized-read: a member or element of it => `float4 p = {};`
  int4 cell;
  if (!faulty) cell = {};
  cell.x = cell.z = cell.w = T;
  reinterpret_cast<int4*>(in)[T] = cell;
  out[T] = in[4 * T + 1];
}

CASE(unset_byte_of_a_pixel, 1) {
  // error uninitialized-read: a member or element of it
  uchar4 pixel;
  pixel.x = pixel.y = pixel.z = T;
  if (!faulty) pixel.w = 1;
  uchar4 copied;  // whole, with a member that is never set or used
  copied.x = 1;
  reinterpret_cast<uchar4*>(in)[T] = copied;
  out[T] = pixel.x + pixel.w + reinterpret_cast<uchar4*>(in)[T].x;
}

CASE(unset_half_of_a_union, 1) {
  // error uninitialized-read: output depends on it
  union { long long whole; int halves[2]; } pair;
  pair.whole = faulty ? pair.whole : 0;
  pair.halves[0] = in[T];
  out[T] = pair.whole % 1000;
}

CASE(union_is_read_where_it_was_not_set, 1) {
  // error uninitialized-read: output depends on it
  union { unsigned word; unsigned char bytes[4]; } packed;
  packed.bytes[0] = in[T], packed.bytes[1] = 1;
  out[T] = faulty ? packed.word >> 8 : packed.word >> 8 & 0xff;
}

struct Sample { short left, right; char channel, gain; };
__device__ Sample louder(Sample sample) { sample.left *= 2; return sample; }

CASE(unset_short_of_a_struct_copied_whole, 1) {
  // error uninitialized-read: a member or element of it
  Sample sample;
  sample.left = in[T], sample.channel = 1;
  const Sample copy = louder(sample);
  out[T] = copy.channel + (faulty ? copy.right : copy.left);
}

CASE(unset_byte_goes_through_shared_memory, 1) {
  __shared__ uchar4 tile[kThreads];
  // error uninitialized-read: a member or element of it
  uchar4 pixel;
  pixel.x = pixel.y = pixel.z = in[T];
  tile[T] = pixel;
  __syncthreads();
  const uchar4 other = tile[63 - T];
  if ((faulty ? other.w : other.z) > 3) out[T] = 1;
}

// error uninitialized-read: sets only the first 8 bytes => the number of elements times sizeof one
CASE(size_of_a_pointer, 1, in = allocate(64); cudaMemcpy(in, host, faulty ? sizeof(int*) : 64 * sizeof(int), cudaMemcpyHostToDevice)) {
  out[T] = in[63 - T] * 2;
}

CASE(remainder_by_zero, 1) {
  // error undefined-value: divides an integer by zero => Test the divisor first
  out[T] = !faulty && in[T] == 0 ? 0 : 7LL % in[T];
}

CASE(unset_value_is_printed, 1, threads = 1) {
  __shared__ int s[2];
  s[faulty] = 1;
  // error uninitialized-read: is printed
  printf("%d\n", s[0]);
}

CASE(printf_lacks_an_argument, 1, threads = 1) {
  // warning uninitialized-read: has no argument of its size => Give each % an argument
  printf(faulty ? "%d %d\n" : "%d\n", T);
}
