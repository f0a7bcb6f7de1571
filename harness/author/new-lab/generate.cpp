// Makes one case: its inputs, and the expected answer from a CPU reference in double precision.

#include <kit/generator.h>

int main(int argc, char** argv) {
  kit::Generator gen(argc, argv);
  const size_t n = gen.integer("n");
  std::vector<float> a(n);
  std::vector<float> b(n);
  std::vector<double> expected(n);
  for (size_t i = 0; i < n; ++i) {
    a[i] = static_cast<float>(gen.random.between(1, 1000)) / 8;
    b[i] = static_cast<float>(gen.random.between(1, 1000)) / 8;
    expected[i] = static_cast<double>(a[i]) + b[i];
  }
  gen.input("input0.raw", a);
  gen.input("input1.raw", b);
  gen.expected("output.raw", expected);
}
