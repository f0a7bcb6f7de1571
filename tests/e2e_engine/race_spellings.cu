// Races in many spellings, one kernel on each line. A HARMLESS one gives one result in every order,
// and must cost nothing. A HARMFUL one looks much the same, and must get an error.
// clang-format off

#include <algorithm>
#include <vector>

std::vector<void (*)()> launches;
int *in, *out;  // 0, 1, 2 and so on; zeros
float* f;       // from -20 upwards

#define KERNEL(name, blocks) \
  __global__ void name(int*, int*, float*, int); \
  const auto name##_added = launches.emplace_back([] { name<<<blocks, 64>>>(in, out, f, 100); }); \
  __global__ void name(int* in, int* out, float* f, int n)
#define HARMLESS(name, blocks) KERNEL(harmless_##name, blocks)
#define HARMFUL(name, blocks) KERNEL(harmful_##name, blocks)

#define T int(threadIdx.x)
#define I int(blockIdx.x * blockDim.x + threadIdx.x)
// Every thread, or every block, goes over all the cells.
#define ALL for (int b = 0; b < 200; ++b)
#define EACH for (int b = T; b < 256; b += blockDim.x)

HARMLESS(flag_or, 2) { if (in[I] > 5) *out |= 1; }
HARMLESS(flag_test_set, 2) { if (in[I] > 5 && !*out) *out = 1; }
HARMLESS(flag_bool, 2) { bool* p = (bool*)out; if (in[I] % 3 == 0 && !p[0]) p[0] = true; }
HARMLESS(flag_clear, 2) { if (in[I] > 5) in[255] &= 0; }
HARMLESS(flag_two_sites, 2) { if (in[I] > 50) *out = 1; if (in[I] < 3) *out = 1; }
HARMLESS(flag_shared, 2) { __shared__ bool any; if (T == 0) any = false; __syncthreads(); if (in[I] > 5) any = true; __syncthreads(); out[I] = any; }
HARMLESS(flag_shared_test, 2) { __shared__ int any; if (T == 0) any = 0; __syncthreads(); for (int i = 0; i < 4 && !any; ++i) if (in[I + i] == 40) any = 1; __syncthreads(); out[I] = any; }
HARMLESS(mark_seen, 2) { if (!out[in[I] % 7]) out[in[I] % 7] = 1; }
HARMLESS(clamp_local, 2) { EACH { int v = in[b]; if (v > 127) v = 127; in[b] = v; } }
HARMLESS(clamp_local_test, 2) { EACH { int v = in[b]; if (v > 127) in[b] = 127; } }
HARMLESS(clamp_ge, 2) { EACH if (in[b] >= 127) in[b] = 127; }
HARMLESS(clamp_both, 2) { EACH { if (in[b] > 127) in[b] = 127; else if (in[b] < 10) in[b] = 10; } }
HARMLESS(clamp_both_minmax, 2) { EACH in[b] = max(10, min(in[b], n)); }
HARMLESS(clamp_std, 2) { EACH in[b] = std::min(in[b], n); }
HARMLESS(clamp_ternary_lt, 2) { EACH in[b] = in[b] < n ? in[b] : n; }
HARMLESS(clamp_ternary_nested, 2) { EACH in[b] = in[b] > 127 ? 127 : in[b] < 10 ? 10 : in[b]; }
HARMLESS(clamp_all_unsigned, 2) { unsigned* u = (unsigned*)in; ALL u[b] = (u[b] > 127) ? 127 : u[b]; }
HARMLESS(clamp_else_self, 2) { EACH { if (in[b] > 127) in[b] = 127; else in[b] = in[b]; } }
HARMLESS(clamp_while, 2) { int b = T; while (b < 256) { if (in[b] > n) { in[b] = n; } b += blockDim.x; } }
HARMLESS(clamp_atomic, 2) { EACH if (in[b] > 127) atomicExch(&in[b], 127); }
HARMLESS(clamp_atomic_min, 2) { EACH if (in[b] > 127) atomicMin(&in[b], 127); }
HARMLESS(clamp_float, 2) { EACH f[b] = fminf(f[b], 1.0f); }
HARMLESS(relu, 2) { EACH f[b] = f[b] > 0 ? f[b] : 0; }
HARMLESS(relu_if, 2) { EACH if (f[b] < 0) f[b] = 0; }
HARMLESS(saturate, 2) { EACH f[b] = __saturatef(f[b]); }
HARMLESS(abs, 2) { EACH f[b] = fabsf(f[b]); }
HARMLESS(floor, 2) { EACH f[b] = floorf(f[b]); }
HARMLESS(mask, 2) { EACH in[b] &= 15; }
HARMLESS(modulo, 2) { EACH in[b] %= 7; }
HARMLESS(modulo_n, 2) { EACH in[b] %= n; }
HARMLESS(binarise, 2) { EACH in[b] = in[b] != 0; }
HARMLESS(threshold, 2) { EACH in[b] = in[b] > 127 ? 255 : 0; }
HARMLESS(threshold_if, 2) { EACH { if (in[b] > 127) in[b] = 255; else in[b] = 0; } }
HARMLESS(clamp_char, 2) { unsigned char* c = (unsigned char*)in; EACH if (c[4 * b] > 127) c[4 * b] = 127; }
HARMLESS(clamp_by_table, 2) { EACH in[b] = min(in[b], out[b] + 9); }
HARMLESS(clamp_by_table_if, 2) { EACH if (in[b] > out[b]) in[b] = out[b]; }
HARMLESS(clamp_to_output, 2) { EACH { if (in[b] > 127) in[b] = 127; out[b] = in[b]; } }
HARMLESS(same_copy, 2) { EACH out[b] = in[b] * 2; }
HARMLESS(shared_table, 1) { __shared__ int s[8]; for (int i = 0; i < 8; ++i) s[i] = in[i]; out[T] = s[T % 8]; }
HARMLESS(floyd, 4) { int i = I / 16, j = I % 16, k = 3; out[I] = min(out[I], out[i * 16 + k] + out[k * 16 + j]); }
HARMLESS(floyd_ternary, 4) { int i = I / 16, j = I % 16, k = 0; int via = in[i * 16 + k] + in[k * 16 + j]; in[I] = via < in[I] ? via : in[I]; }
HARMLESS(relax, 2) { int u = I, v = (I * 7 + 200) % 256; if (in[u] + 1 < in[v]) { in[v] = in[u] + 1; *out = 1; } }
HARMLESS(relax_labels, 2) { int a = in[I], c = in[I + 1]; if (a < c) { in[I + 1] = a; *out = 1; } else if (c < a) { in[I] = c; *out = 1; } }
HARMLESS(relax_atomic, 2) { int d = in[I] + 1, v = I / 2 + 60; if (d < in[v]) { atomicMin(&in[v], d); *out = 1; } }
HARMLESS(relax_atomic_old, 2) { int d = in[I] + 1, v = I / 2 + 60; if (atomicMin(&in[v], d) > d) *out = 1; }
HARMLESS(look_max_float, 2) { if (f[I] > __int_as_float(*out)) atomicMax(out, __float_as_int(f[I])); }
HARMLESS(look_return, 2) { int v = in[I]; if (v <= *out) return; atomicMax(out, v); }
HARMLESS(look_at_a_copy, 2) { __shared__ int s[64]; s[T] = in[I] + 1; __syncthreads(); if (T > 0) return; int v = max(s[0], s[63]); s[1] = v; if (v > *out) atomicMax(out, s[1]); }
HARMLESS(look_bit, 2) { int bit = 1 << (I % 9); if (!(*out & bit)) atomicOr(out, bit); }
HARMLESS(look_exch, 2) { if (in[I] > 5 && *out == 0) atomicExch(out, 1); }
HARMLESS(look_cas, 2) { if (out[I % 5] == 0) atomicCAS(&out[I % 5], 0, n); }
HARMLESS(look_first, 2) { if (I >= in[255]) return; if (in[I] % 50 == 49) atomicMin(&in[255], I); }
HARMLESS(bfs_visited, 2) { bool* seen = (bool*)out; if (in[I] % 2 == 0) { int v = I / 4; if (!seen[v]) { seen[v] = true; in[128 + v] = n + 1; seen[200] = true; } } }
HARMLESS(poll_then_plain, 2) { if (I == 0) *(volatile int*)out = 5; if (I == 64) { while (*(volatile int*)out == 0) {} out[1] = out[0]; out[0] = 0; } }
HARMLESS(poll_counter, 2) { if (T == 0) atomicAdd(out, 1); if (I == 64) { while (*(volatile int*)out < 2) {} out[1] = out[0]; } }

HARMFUL(flag_logical_or, 2) { if (in[I] > 5) *out = *out || in[I] == 70; }
HARMFUL(flag_overwrite, 2) { *out = in[I] > 5; }
HARMFUL(flag_or_data, 2) { *out |= in[I]; }
HARMFUL(flag_or_cond, 2) { *out |= in[I] == 70; }
HARMFUL(flag_two_bits, 2) { if (I == 3) *out |= 1; if (I == 70) *out |= 2; }
HARMFUL(flag_read, 2) { if (I == 70) *out = 1; out[1 + I] = *out; }
HARMFUL(flag_read_dup, 2) { if (I < 5) *out = 1; if (I > 64) out[1 + I] = *out; }
HARMFUL(flag_count, 2) { if (T == 0 && !*out) { *out = 1; out[1 + blockIdx.x] = I; } }
HARMFUL(reset_and_set, 1) { __shared__ int any; any = 0; if (in[T] == 40) any = 1; __syncthreads(); out[T] = any; }
HARMFUL(all_clear_then_add, 1) { __shared__ int sum; sum = 0; atomicAdd(&sum, 1); __syncthreads(); out[T] = sum; }
HARMFUL(max, 2) { if (in[I] > *out) *out = in[I]; }
HARMFUL(max_fn, 2) { *out = max(*out, in[I]); }
HARMFUL(max_flag, 2) { if (in[I] > *out) { *out = in[I]; out[1] = 1; } }
HARMFUL(max_block, 2) { if (T == 0) *out = max(*out, in[blockIdx.x + 1]); }
HARMFUL(min_that_this_input_hides, 2) { out[I / 2] = min(out[I / 2], in[I]); }
HARMFUL(increment, 2) { *out += 1; }
HARMFUL(increment_cap, 2) { if (*out < 127) *out += 1; }
HARMFUL(increment_min, 2) { EACH in[b] = min(in[b] + 1, 127); }
HARMFUL(toggle, 2) { EACH in[b] ^= 1; }
HARMFUL(not, 2) { EACH in[b] = !in[b]; }
HARMFUL(invert_threshold, 2) { EACH in[b] = in[b] > 127 ? 0 : 255; }
HARMFUL(invert_threshold_if, 2) { EACH { if (in[b] > 127) in[b] = 0; else in[b] = 255; } }
HARMFUL(threshold_to_one, 2) { EACH in[b] = in[b] > 127 ? 1 : 0; }
HARMFUL(negate, 2) { EACH f[b] = -f[b]; }
HARMFUL(scale, 2) { EACH f[b] *= 2; }
HARMFUL(sqrt, 2) { EACH f[b] = sqrtf(fabsf(f[b])); }
HARMFUL(clamp_beside_add, 2) { atomicAdd(&in[200], 1); if (in[200] > 127) in[200] = 127; }
HARMFUL(clamp_min_beside_add, 2) { EACH { atomicAdd(&in[b], 1); in[b] = min(in[b], 127); } }
HARMFUL(clamp_counted, 2) { EACH if (in[b] > 127) { in[b] = 127; atomicAdd(out, 1); } }
HARMFUL(clamp_excess, 2) { EACH { int v = in[b]; if (v > 127) in[b] = 127; f[256 + blockIdx.x * 256 + b] = v; } }
HARMFUL(clamp_by_block, 2) { EACH in[b] = min(in[b], 100 + (int)blockIdx.x); }
HARMFUL(two_clamps, 2) { if (blockIdx.x == 0) { EACH in[b] = min(in[b], 50); } else { EACH in[b] = max(in[b], 100); } }
HARMFUL(look_other_value, 2) { if (in[I] > *out) atomicMax(out, in[255 - I]); }
HARMFUL(look_before_the_blocks_value, 2) { __shared__ int s[64]; int v = in[I]; s[63 - T] = v; __syncthreads(); if (T == 0 && v + 1 > *out) atomicMax(out, s[0]); }
HARMFUL(look_add, 2) { if (*out < 100) atomicAdd(out, 1); }
HARMFUL(look_exch, 2) { if (in[I] > *out) atomicExch(out, in[I]); }
HARMFUL(read_max, 2) { atomicMax(out, in[I]); out[1 + I] = in[I] - *out; }
HARMFUL(is_max, 2) { atomicMax(out, in[I]); if (in[I] == *out) out[1] = I; }
HARMFUL(max_tree, 1) { __shared__ int s[64]; s[T] = in[T]; __syncthreads(); for (int g = 32; g; g /= 2) if (T < g) s[T] = max(s[T], s[T + g]); if (T == 0) *out = s[0]; }
HARMFUL(max_tree_if, 1) { __shared__ int s[64]; s[T] = in[T]; __syncthreads(); for (int g = 32; g; g /= 2) if (T < g && s[T + g] > s[T]) s[T] = s[T + g]; if (T == 0) *out = s[0]; }
HARMFUL(relax_once, 2) { int v = (I * 7 + 200) % 256; if (in[I] + 1 < in[v]) in[v] = in[I] + 1; }
HARMFUL(relax_parent, 2) { int v = I / 2 + 60; if (in[I] + 1 < in[v]) { in[v] = in[I] + 1; out[1 + v] = I; *out = 1; } }
HARMFUL(swap_sort, 2) { if (in[I] < in[I + 1]) { int t = in[I]; in[I] = in[I + 1]; in[I + 1] = t; *out = 1; } }
HARMFUL(scan_across_blocks, 2) { for (int d = 1; d < 128; d *= 2) { int v = I >= d ? in[I - d] : 0; __syncthreads(); in[I] += v; __syncthreads(); } }
HARMFUL(erode, 2) { in[I + 1] = min(in[I], in[I + 2]); }
HARMFUL(init_then_use, 2) { out[T] = 0; atomicAdd(&out[in[I] % 64], 1); }

int main() {
  int whole[256];
  float real[1024];
  for (int i = 0; i < 1024; ++i) whole[i % 256] = i % 256, real[i] = i * 0.37f - 20;
  cudaMalloc(&in, sizeof whole), cudaMalloc(&out, sizeof whole), cudaMalloc(&f, sizeof real);
  for (const auto launch : launches) {
    cudaMemcpy(in, whole, sizeof whole, cudaMemcpyHostToDevice);
    cudaMemcpy(f, real, sizeof real, cudaMemcpyHostToDevice);
    cudaMemset(out, 0, sizeof whole);
    launch();
  }
  cudaDeviceReset();
}
