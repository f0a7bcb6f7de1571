// Wrong: a double cannot tell a large N from its neighbours.

#include <cstdio>

using Number = unsigned long long;
constexpr int kBases = 1000;

__global__ void search(Number target, int highest_degree, int* degrees) {
  const int base = blockIdx.x * blockDim.x + threadIdx.x;
  if (base < 2 || base >= kBases) return;
  const int degree = (int)round(log((double)target) / log((double)base));
  const bool equal = fabs(pow((double)base, (double)degree) / (double)target - 1) < 1e-14;
  degrees[base] = equal && degree >= 2 && degree <= highest_degree ? degree : 0;
}

int main() {
  Number target = 0;
  int highest_degree = 0;
  FILE* input = fopen("input.txt", "r");
  if (input == nullptr || fscanf(input, "%llu %d", &target, &highest_degree) != 2) return 1;
  fclose(input);

  int degrees[kBases];
  int* device_degrees;
  cudaMalloc(&device_degrees, sizeof degrees);
  search<<<(kBases + 127) / 128, 128>>>(target, highest_degree, device_degrees);
  cudaMemcpy(degrees, device_degrees, sizeof degrees, cudaMemcpyDeviceToHost);
  cudaFree(device_degrees);

  FILE* output = fopen("out.txt", "w");
  for (int base = 2; base < kBases; ++base) {
    if (degrees[base] != 0) fprintf(output, "%d^%d=%llu\n", base, degrees[base], target);
  }
  fclose(output);
}
