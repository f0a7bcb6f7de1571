#include <cstdio>

constexpr int kFirstBase = 2;
constexpr int kLastBase = 999;

// TODO: a kernel that finds the bases with a power equal to the target.

int main() {
  unsigned long long target = 0;
  int highest_degree = 0;
  FILE* input = fopen("input.txt", "r");
  if (input == nullptr || fscanf(input, "%llu %d", &target, &highest_degree) != 2) {
    fprintf(stderr, "input.txt must hold N and the highest degree\n");
    return 1;
  }
  fclose(input);

  // TODO: launch your kernel, and copy back what it found.

  FILE* output = fopen("out.txt", "w");
  // TODO: for each answer, fprintf(output, "%d^%d=%llu\n", base, degree, target);
  fclose(output);
  return 0;
}
