#include <fmt/core.h>
#include <gmock/gmock.h>

#include "backend/backend.h"
#include "backend/recipes.h"
#include "base/error.h"
#include "compile/staged_build.h"
#include "compile/toolchain.h"
#include "e2e_compile/untidy_program.h"
#include "sandbox/sandbox.h"
#include "support/grade.h"

namespace warpgrade::compile {
namespace {

using testing::HasSubstr;

class Building : public testing::Test {
 protected:
  Building() { ::setenv("WARPGRADE_CACHE", test::shared_cache().c_str(), 1); }

  /// nvcc's second opinion takes seconds, so only one test asks for it.
  static void hide_nvcc() { ::setenv("WARPGRADE_NVCC", "none", 1); }

  static std::string output_of(const Request& request) {
    const Build built = backend::build(request);
    if (!built.program) return built.findings.front().message + "\n" + built.log;
    const TempDir folder;
    const backend::Backend& device =
        request.target == Target::gpu ? backend::nvidia_gpu() : backend::virtual_gpu();
    const sandbox::Outcome outcome =
        device.execute(backend::job_for({&device, *built.program}, {}, folder.path())).outcome;
    EXPECT_TRUE(outcome.succeeded()) << outcome.errors;
    return outcome.output;
  }

  static Finding refusal_of(const Request& request) {
    const Build built = backend::build(request);
    EXPECT_FALSE(built.program);
    return built.findings.empty() ? Finding() : built.findings.front();
  }

  static Request one_file(const std::string& source) { return {.files = {{"a.cu", source}}}; }
};

TEST_F(Building, TakesAnUntidyProgramForTheVirtualGpu) {
  EXPECT_EQ(output_of({.files = test::untidy_program()}), test::kUntidyOutput);
}

TEST_F(Building, TakesTheSameProgramWithNvcc) {
  if (!find_nvcc()) GTEST_SKIP() << "nvcc is not installed";
  const Request request{.target = Target::gpu, .files = test::untidy_program()};
  if (!missing_for(Target::gpu)) {
    EXPECT_EQ(output_of(request), test::kUntidyOutput);
    return;
  }
  const Sources sources(request);
  const BuildCache cache = BuildCache::named("builds");
  const Progress progress =
      backend::kNvccOpinion.compile(StagedBuild(request, sources, Target::gpu, {}, cache));
  EXPECT_FALSE(progress.failed) << progress.log;
}

TEST_F(Building, RetriesForVisualStudiosLiberties) {
  EXPECT_EQ(output_of(one_file(R"(
    int main() {
      __int64 total = 5;
      if (total < 0) goto Error;
      dim3 grid(2);
      int* kept = new int(grid.x);
      total += grid.x;
    Error:
      char text[8];
      sprintf_s(text, "%lld %d", total, *kept);
      puts(text);
    })")),
            "7 2\n");
}

TEST_F(Building, KeepsPrecompiledHeadersOutOfTheStudentsWay) {
  EXPECT_EQ(output_of(one_file(
                "int vector = 1, wbLog = 2; int main() { printf(\"%d\", vector + wbLog); }")),
            "3");
  EXPECT_EQ(output_of(one_file("#define NDEBUG\n#include <assert.h>\n"
                               "int main() { assert(false); printf(\"on\"); }")),
            "on");
}

TEST_F(Building, TakesTheStandardLibraryOfCpp20) {
  EXPECT_EQ(output_of(one_file(R"(#include <algorithm>
    #include <span>
    int main() {
      int values[] = {3, 1};
      std::ranges::sort(values);
      printf("%d", std::span(values).front());
    })")),
            "1");
}

TEST_F(Building, DefinesTheRequestsMacrosAfterTheHeaders) {
  Request request = one_file("int main() { printf(\"%d\", A + T); }");
  request.defines = {"A=1", "T=2"};
  EXPECT_EQ(output_of(request), "3");
}

TEST_F(Building, LinksACDriverWithAFunctionThatLacksExternC) {
  EXPECT_EQ(output_of({.files = {{"mine.cu", "int square(int x) { return x * x; }\nint main() {}"}},
                       .supplied = {{"driver.c",
                                     "#include <stdio.h>\nint square(int);\n"
                                     "int main(void) { printf(\"%d\", square(7)); }"}}}),
            "49");
}

TEST_F(Building, TakesTheStartersHeaderWhereTheDriverCannotUseTheStudents) {
  hide_nvcc();
  Request request{.files = {{"mine.c", "#include \"tile.h\"\nint mine(void) { return TILE; }"},
                            {"tile.h", "#define TILE 32\nint mine(void);"},
                            {"timer.h", "#define CYCLES 1"}},
                  .supplied = {{"main.c",
                                "#include <stdio.h>\n#include \"tile.h\"\n#include \"timer.h\"\n"
                                "int main(void) { printf(\"%d %d\", mine(), SECONDS); }"}},
                  .project = {.given_files = {{"tile.h", "#define TILE 16\nint mine(void);"},
                                              {"timer.h", "#define SECONDS 2"}}}};
  EXPECT_EQ(output_of(request), "32 2");
  EXPECT_THAT(backend::build(request).note, HasSubstr("copy of timer.h that"));

  request.files[0].bytes += "\nint slip = ;";
  const Finding slip = refusal_of(request);
  EXPECT_EQ(slip.kind, Kind::compile_error);
  EXPECT_EQ(slip.place.file, "mine.c");
}

TEST_F(Building, BlamesAnErrorInTheDriverOnlyOnWorkThatItIncludes) {
  hide_nvcc();
  Request request{.files = {{"mine.c", "int mine;"}},
                  .supplied = {{"main.c", "int main(void) { return lost; }"}}};
  const Finding labs = refusal_of(request);
  EXPECT_EQ(labs.kind, Kind::unsupported);
  EXPECT_THAT(labs.message, HasSubstr("the lab's own file"));

  request.supplied[0].bytes.insert(0, "#include \"mine.c\"\n");
  EXPECT_EQ(refusal_of(request).kind, Kind::compile_error);
  request.supplied[0].bytes = "#include \"mine.h\"\nint main(void) {}";
  EXPECT_EQ(refusal_of(request).kind, Kind::compile_error);
}

TEST_F(Building, ReusesAProgramUntilItsSourceChanges) {
  Request request{.files = {{"a.c", "int main(void) { return 0; }"}}, .rebuild = true};
  EXPECT_FALSE(backend::build(request).from_cache);
  request.rebuild = false;
  EXPECT_TRUE(backend::build(request).from_cache);
  request.files[0].bytes += fmt::format("// {}", TempDir().path().string());
  EXPECT_FALSE(backend::build(request).from_cache);
}

TEST_F(Building, PlacesErrorsAtTheStudentsLines) {
  hide_nvcc();
  const Finding error =
      refusal_of({.files = {{"main.cu", "#include \"my kernel.cuh\"\nint main() {}"},
                            {"my kernel.cuh", "\r\n__global__ void k() { oops(); }"}}});
  EXPECT_EQ(error.kind, Kind::compile_error);
  EXPECT_EQ(error.place, (Place{"my kernel.cuh", 2, 23}));

  const Finding unlinked =
      refusal_of(one_file("\n__global__ void k();\nint main() { k<<<1, 1>>>(); }"));
  EXPECT_EQ(unlinked.kind, Kind::compile_error);
  EXPECT_EQ(unlinked.message, "'k' is used but never defined");
}

TEST_F(Building, NamesWhatTheVirtualGpuLacksWhereItCannotBeSetAside) {
  hide_nvcc();
  for (const auto& [source, name] : std::map<std::string, std::string>{
           {"#include <cudnn.h>\nint version = cudnnGetVersion();", "cuDNN"},
           {"int flags = cudaIpcMemLazyEnablePeerAccess;", "interoperation"},
           {"__global__ void b(int* to) { cudaMemsetAsync(to, 0, 4); oops(); }",
            "dynamic parallelism"}}) {
    const Finding lack = refusal_of(one_file(source + "\nint main() {}"));
    EXPECT_EQ(lack.kind, Kind::unsupported) << lack.message;
    EXPECT_THAT(lack.message, HasSubstr(name));
  }
  EXPECT_TRUE(backend::build(one_file("#include <cudnn.h>\nint main() {}")).program);
}

TEST_F(Building, TakesWhatNvccAcceptsAndClangRefuses) {
  hide_nvcc();
  EXPECT_EQ(
      output_of(one_file(read_file(test::source_dir() / "tests/e2e_compile/nvcc_accepts.cu"))),
      "kernel: 21 1 2 7 3\nhost: 0 3 0 2 ab 8\nloose: 6 5 no error\n"
      "otherwise: 321 41 4\n");
}

TEST_F(Building, RefusesHostCodeThatNeedsAKernelsIndexes) {
  hide_nvcc();
  const Build built = backend::build(one_file(
      "__global__ void k(int* p) { *p = blockDim.x; }\nint main() {\n  return blockDim.x;\n}"));
  ASSERT_EQ(built.findings.size(), 1);
  EXPECT_EQ(built.findings[0].kind, Kind::compile_error);
  EXPECT_EQ(built.findings[0].place.line, 3);
  EXPECT_EQ(built.findings[0].message,
            "'blockDim' exists only on the device, but host code reads it");
}

TEST_F(Building, LeavesACopyOfWbUnderAnotherNameAsItIs) {
  const char* copy =
      "#include <cstdio>\nint* wbImport(int, int* n) { return n; }\n"
      "void wbSolution(int* n) { printf(\"%d\", *n); }";
  const char* main =
      "#include \"wb4.h\"\nint main() { int n = 7; wbSolution((int*)wbImport(0, &n)); }";
  EXPECT_EQ(output_of({.files = {{"wb4.h", copy}, {"main.cu", main}}}), "7");
}

TEST_F(Building, KeepsThrustForAProgramThatNamesOnlyItsMacros) {
  EXPECT_EQ(output_of(one_file("#define THRUST_UNUSED\n#include <thrust/version.h>\n"
                               "int main() { printf(\"%d\", THRUST_MAJOR_VERSION); }")),
            "3");
}

TEST_F(Building, SuppliesTheHelpersOfNvidiasSamples) {
  EXPECT_EQ(output_of({.files = {{"a.cpp", R"(
    #include "../../common/inc/helper_cuda.h"
    #include <helper_functions.h>
    #include <helper_gl.h>
    #include <helper_math.h>
    int main() {
      SDK_CHECK_ERROR_GL();
      const char* words[] = {"a", "--size=7"};
      checkCudaErrors(cudaSetDevice(findCudaDevice(2, words)));
      printf("%d %g", getCmdLineArgumentInt(2, words, "size"), length(make_float2(3, 2) * make_float2(1, 2)));
    })"}}}),
            "7 5");
}

TEST_F(Building, LeavesUngradedWhatOnlyAnotherCompilerAccepts) {
  hide_nvcc();
  EXPECT_EQ(refusal_of(one_file("int main() { int* p = 1.5; }")).kind, Kind::compile_error);
  EXPECT_EQ(refusal_of(one_file("__device__ void f() {}\nint main() { auto p = f; }")).kind,
            Kind::unsupported);
  EXPECT_EQ(refusal_of(one_file("int h();\ninline __device__ int f() { return h(); }\n"
                                "__global__ void k() { f(); }\nint main() {}"))
                .kind,
            Kind::compile_error);
  const Finding lack = refusal_of(one_file("constexpr double root = sqrt(4.0);\nint main() {}"));
  EXPECT_EQ(lack.kind, Kind::unsupported);
  EXPECT_THAT(lack.message, HasSubstr("g++ accepts this"));
}

TEST_F(Building, WarnsOfAnUnsetHostVariableFromTheCacheToo) {
  Request request{.files = {{"a.c", "int main(void) {\n  int n;\n  return n;\n}"}}};
  for (const bool rebuild : {true, false}) {
    request.rebuild = rebuild;
    const Build built = backend::build(request);
    ASSERT_EQ(built.findings.size(), 1);
    EXPECT_EQ(built.findings[0].severity, Severity::warning);
    EXPECT_EQ(built.findings[0].place.line, 3);
  }
}

TEST_F(Building, EndsAnEndlessCompile) {
  Request request{
      .files = {{"a.c",
                 "#if __INCLUDE_LEVEL__ < 60\n#include __FILE__\n#include __FILE__\n#endif"}},
      .step_seconds = 0.5};
  const Finding finding = refusal_of(request);
  EXPECT_EQ(finding.kind, Kind::timeout);
  EXPECT_THAT(finding.message, testing::StartsWith("the compiler "));
}

TEST_F(Building, BlamesNoStudentForACompilerThatCrashes) {
  EXPECT_THROW(backend::build({.files = {{"a.c", "#pragma clang __debug crash\n"}}}),
               GraderFailure);
}

}  // namespace
}  // namespace warpgrade::compile
