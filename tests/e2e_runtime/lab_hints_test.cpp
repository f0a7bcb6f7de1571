// Hints that only a build or a lab can give. Each program is graded with its mistake, and again
// after the edit that the hint asks for.

#include <gmock/gmock.h>

#include <regex>

#include "support/grade.h"

namespace warpgrade::test {
namespace {

struct Hinted {
  const char* name;
  const char* hint;
  const char* program;  ///< `@mistake@mend@` marks each edit
  const char* lab = "run: stdio\noutputs: [{file: out.txt}]\n";
  const char* answer = "1 2 3 4 5 6 7 8\n";
};

std::ostream& operator<<(std::ostream& stream, const Hinted& each) { return stream << each.name; }

constexpr const char* kPrelude = R"(#include <unistd.h>
#include <cstdio>
#include <cstdlib>
int cells[8] = {1, 2, 3, 4, 5, 6, 7, 8};
void show(FILE* to = stdout) { for (int cell : cells) fprintf(to, "%d ", cell); fclose(to); }
)";
constexpr const char* kFiles = "run: files\noutputs: [{file: out.txt}]\nlimits: {output: 1MiB}\n";
constexpr const char* kLimited =
    "run: stdio\noutputs: [{file: out.txt}]\nlimits: {time: 500ms, memory: 128MiB, output: 1MiB}\n";
constexpr const char* kNumbers = "run: stdio\noutputs: [{file: out.raw, absolute: 0}]\n";
constexpr const char* kCounted = "8\n1 2 3 4 5 6 7 8\n";
constexpr const char* kWb = "outputs: [{file: out.raw, type: int32}]\n";

constexpr Hinted kHinted[] = {
    {"header", "Check the name", "#include \"@cstdoi@cstdio@\"\nint main() { show(); }"},
    {"semicolon", "A semicolon is missing", "int main() { show()@@;@\n return 0; }"},
    {"launch", "name<<<blocks, threads>>>",
     "__global__ void idle() {}\nint main() { idle@@<<<1, 1>>>@(); show(); }"},
    {"host_function", "marked __device__",
     "@@__device__@ int one() { return 1; }\n__global__ void use() { one(); }\n"
     "int main() { use<<<1, 1>>>(); show(); }"},
    {"spelling", "Check the spelling", "int main() { @shwo@show@(); }"},
    {"first_error", "Fix the first error first", "int main() { show(@1.5@@); }"},
    {"index_on_the_host", "use the sizes that you give the launch",
     "int main() { cells[0] = @blockDim.x@1@; show(); }"},
    {"definition", "same name and parameter types",
     "void step(int);\nvoid step(@long@int@) {}\nint main() { step(1); show(); }"},
    {"unset_local", "Give it a value first",
     "int main() { int sum@@ = 0@; sum += 1; cells[0] = sum; show(); }"},
    {"giving_up", "Find the check that made the program give up",
     "int main() { if (cells[0] @==@!=@ 1) return 1; show(); }"},
    {"status", "Return 0 from main", "int main() { show(); return @1@0@; }"},
    {"no_return", "does so on every path",
     "#include <string>\nstd::string step(int n) { if (n > 1) return {}; @@return {};@ }\n"
     "int main() { step(cells[0]); show(); }"},
    {"overlap", "Check the pointers and sizes",
     "#include <cstring>\nint main() { char text[32] = \"abcdefgh\"; volatile int n = @8@2@;\n"
     "memcpy(text + 2, text, n); show(); }"},
    {"endless_loop", "loop",
     "int main() { for (volatile int i = 0; i < 8; i = i + @0@1@) {} show(); }", kLimited},
    {"endless_wait", "waits for something that never comes", "int main() { @pause();@@ show(); }",
     kLimited},
    {"endless_output", "Remove debugging output",
     "int main() { @while (true) puts(\"here\");@@ show(); }", kLimited},
    {"host_leak", "free what you allocate in a loop",
     "#include <cstring>\nint main() { for (int i = 0; i < 40; ++i) { void* volatile p = malloc(8 "
     "<< 20); "
     "memset(p, 1, 8 << 20); @@free(p);@ } show(); }",
     "run: stdio\noutputs: [{file: out.txt}]\nlimits: {memory: 128MiB}\n"},
    {"device_leak", "free what you allocate in a loop",
     "int main() { for (int i = 0; i < 40; ++i) { void* p; cudaMalloc(&p, 8 << 20); "
     "cudaMemset(p, 0, 8 << 20); @@cudaFree(p);@ } show(); }",
     "run: stdio\noutputs: [{file: out.txt}]\nlimits: {memory: 128MiB}\n"},
    {"closed_files", "only the files that the program opened itself",
     "int main() { @for (int i = 4; i < 1024; ++i) close(i);@@ void* p; cudaMalloc(&p, 4); "
     "cudaFree(p); show(); }"},
    {"endless_threads", "starts processes or threads without end",
     "#include <thread>\nint main() { @while (true) std::thread(pause).detach();@@ show(); }"},
    {"huge_file", "look for an endless loop that writes",
     "int main() { FILE* to = fopen(\"out.txt\", \"w\"); @for (int i = 0; i < 999999; ++i) "
     "fputs(\"here\", to);@@ show(to); }",
     kFiles},
    {"wrong_value", "by hand", "int main() { cells[3] = @5@4@; show(); }"},
    {"nothing_printed", "Print the answer on standard output",
     "int main() { show(@stderr@stdout@); }"},
    {"no_file", "Write the answer to out.txt",
     "int main() { show(fopen(\"@answer@out@.txt\", \"w\")); }", kFiles},
    {"link", "links, pipes and folders are not read",
     "int main() { show(fopen(\"@own@out@.txt\", \"w\")); @symlink(\"own.txt\", \"out.txt\");@@ }",
     kFiles},
    {"never_handed_in", "pass it to wbSolution",
     "#include <wb.h>\nint main(int n, char** v) { wbArg_t args = wbArg_read(n, v); "
     "@show()@wbSolution(args, cells, 8)@; }",
     kWb, kCounted},
    {"shape", "Check the sizes that the program hands in",
     "#include <wb.h>\nint main(int n, char** v) { wbArg_t args = wbArg_read(n, v); "
     "wbSolution(args, cells, @7@8@); }",
     kWb, kCounted},
    {"format", "in the format that the statement gives",
     "int main() { puts(\"@Answer:@8@\"); show(); }", kNumbers, kCounted},
    {"not_a_number", "a division by zero",
     "int main() { printf(\"2\\n1 %f\\n\", 2.0 / (cells[0] @- 1@@)); }", kNumbers, "2\n1 2\n"},
    {"holes", "as if no thread wrote it",
     "int main() { int out[16] = {}; for (int i = 0; i < 16; i += @2@1@) out[15 - i] = 1;\n"
     "puts(\"16\"); for (int cell : out) printf(\"%d \", cell); }",
     kNumbers, "16\n1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1\n"},
    {"short_copy_back", "The size is in bytes",
     "__global__ void count(int* out) { out[threadIdx.x] = threadIdx.x + 1; }\n"
     "int main() { int *p, back[16] = {}; cudaMalloc(&p, 64); count<<<1, 16>>>(p);"
     "cudaMemcpy(back, p, 16@@ * sizeof(int)@, cudaMemcpyDeviceToHost); cudaFree(p);"
     "for (int i = 0; i < 8; ++i) cells[i] = back[i]; show(); }"},
    {"allocation_in_elements", "An allocation's size is in bytes",
     "__global__ void count(int* out) { out[threadIdx.x] = 1; }\n"
     "int main() { int* p; cudaMalloc(&p, 9@@ * sizeof(int)@); count<<<1, 9>>>(p); cudaFree(p); "
     "show(); }"},
    {"states_never_set", "call curand_init on each",
     "#include <curand_kernel.h>\n__global__ void start(curandState* s) { curand_init(1, 0, 0, s); "
     "}\n"
     "__global__ void draw(curandState* s) { if (curand_uniform(s) > 2) printf(\"?\"); }\n"
     "int main() { curandState* s; cudaMalloc(&s, sizeof *s); @@start<<<1, 1>>>(s);@ draw<<<1, "
     "1>>>(s); cudaFree(s); show(); }"},
    {"short_output_range", "must fit its vector",
     "#include <thrust/device_vector.h>\n#include <thrust/transform.h>\n"
     "int main() { thrust::device_vector<int> a(9), b(@8@9@); thrust::transform(a.begin(), "
     "a.end(), b.begin(), thrust::negate<int>()); show(); }"},
    {"return_before_the_tile", "put the condition around the work",
     "__global__ void tile(int n) { __shared__ int s[8]; @if (threadIdx.x >= n) return;@@ "
     "s[threadIdx.x] = n; __syncthreads();"
     "if (s[7 - threadIdx.x] < 0) printf(\"?\"); }\n"
     "int main() { tile<<<1, 8>>>(5); cudaDeviceSynchronize(); show(); }"},
    {"swapped_launch", "of only 1 thread: a launch is <<<blocks, threads>>>",
     "__global__ void clear() { __shared__ volatile int s[4096];"
     "for (int i = threadIdx.x; i < 4096; i += blockDim.x) s[i] = 0; }\n"
     "int main() { clear<<<@256, 1@1, 256@>>>(); cudaDeviceSynchronize(); show(); }",
     "run: stdio\noutputs: [{file: out.txt}]\nlimits: {instructions: 100000}\n"},
    {"forbidden", "Do without it",
     "#include <curand.h>\nint main() { @curandGenerator_t g; float* p; cudaMalloc(&p, 8);"
     "curandCreateGenerator(&g, CURAND_RNG_PSEUDO_DEFAULT); curandGenerateUniform(g, p, 2);"
     "cudaFree(p);@@ show(); }",
     "run: stdio\noutputs: [{file: out.txt}]\nlibrary_use: {curand: forbid}\n"},
    {"constant_memory", "Make the large array __device__",
     "@__constant__@__device__@ int table[20000];\n__global__ void use(int i) { printf(\"\", "
     "table[i]); }\n"
     "int main() { use<<<1, 1>>>(0); cudaDeviceSynchronize(); show(); }"},
    {"endless_children", "the recursion has a base case",
     "__global__ void child(int depth) { @@if (depth < 3)@ child<<<1, 1>>>(depth + 1); }\n"
     "int main() { child<<<1, 1>>>(0); cudaDeviceSynchronize(); show(); }"},
};

class Hint : public testing::TestWithParam<Hinted> {
 protected:
  /// `choice` picks one side of each edit.
  static Json graded(const char* choice) {
    const Hinted& each = GetParam();
    const Workspace here;
    here.write("labs/eight/lab.yaml",
               std::string("version: 1\nkernel_work: none\ncases: [{name: only}]\n") + each.lab);
    for (const char* name : {"out.txt", "out.raw"})
      here.write(fs::path("labs/eight/expected/only") / name, each.answer);
    here.write("main.cu", kPrelude + std::regex_replace(each.program,
                                                        std::regex("@([^@]*)@([^@]*)@"), choice));
    return here.grade_json({"eight", "main.cu"}).submission();
  }
};

TEST_P(Hint, ComesFirstAndFollowingItPasses) {
  const Json faulty = graded("$1");
  ASSERT_FALSE(faulty.at("findings").empty()) << faulty.dump(1);
  EXPECT_THAT(faulty["findings"][0].value("hint", ""), testing::HasSubstr(GetParam().hint))
      << faulty["findings"].dump(1);

  const Json mended = graded("$2");
  EXPECT_EQ(mended.at("findings"), Json::array());
  EXPECT_EQ(mended.at("score"), 1);
}

INSTANTIATE_TEST_SUITE_P(Labs, Hint, testing::ValuesIn(kHinted),
                         [](const auto& each) { return each.param.name; });

}  // namespace
}  // namespace warpgrade::test
