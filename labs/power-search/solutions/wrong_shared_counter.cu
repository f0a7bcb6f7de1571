// Wrong: two threads with an answer may take the same place in the list.

#include <cstdio>

using Number = unsigned long long;

// A number below 2^63 is a power in fewer than 64 ways.
struct Answers {
  int count;
  int2 base_and_degree[64];
};

__device__ bool power_equals(Number base, int degree, Number target) {
  Number power = 1;
  for (int i = 0; i < degree; ++i) {
    if (__umul64hi(power, base) != 0) return false;  // the product needs more than 64 bits
    power *= base;
  }
  return power == target;
}

__global__ void search(Number target, Answers* answers) {
  const int base = 2 + threadIdx.x;
  const int degree = 2 + blockIdx.x;
  if (!power_equals(base, degree, target)) return;
  const int slot = answers->count++;
  answers->base_and_degree[slot] = make_int2(base, degree);
}

int main() {
  Number target = 0;
  int highest_degree = 0;
  FILE* input = fopen("input.txt", "r");
  if (input == nullptr || fscanf(input, "%llu %d", &target, &highest_degree) != 2) return 1;
  fclose(input);

  Answers* answers;
  cudaMallocManaged(&answers, sizeof(Answers));
  answers->count = 0;
  search<<<highest_degree - 1, 998>>>(target, answers);
  cudaDeviceSynchronize();

  FILE* output = fopen("out.txt", "w");
  for (int i = 0; i < answers->count; ++i) {
    const int2 answer = answers->base_and_degree[i];
    fprintf(output, "%d ^ %d = %llu\n", answer.x, answer.y, target);
  }
  fclose(output);
  cudaFree(answers);
}
