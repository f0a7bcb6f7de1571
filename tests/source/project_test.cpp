#include <gmock/gmock.h>

#include <cmath>
#include <regex>

#include "base/error.h"
#include "source/constants.h"
#include "source/functions.h"
#include "source/mend.h"
#include "source/spaces.h"
#include "source/starter_functions.h"

namespace warpgrade::source {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string with_settings(const std::string& text, const Settings& settings) {
  std::vector<SourceFile> files{{"a.cu", text + "\n"}};
  apply_settings(settings, files);
  return files[0].bytes.substr(0, files[0].bytes.size() - 1);
}

std::string suggestion_for(const std::string& text) {
  std::string words;
  for (const ProgramSize& size : sizes_of({{"a.cu", text}}))
    words += size.name + "=" + std::to_string(std::lround(size.smaller)) + " ";
  return words;
}

TEST(Settings, ReplaceMacrosAndConstantsOnTheirLines) {
  const Settings settings{{"N", "1 << 4"}, {"T", "double"}};
  const std::vector<std::pair<std::string, std::string>> cases{
      {"#define N (32 * \\\n 1024) // size\n#define T float\n",
       "#define N (1 << 4)\\\n // size\n#define T double\n"},
      {"static const size_t M = f(1, 2), N = 8ULL*\n1024;",
       "static const size_t M = f(1, 2), N = 1 << 4\n;"},
      {"int main() { constexpr std::size_t N{64}; }",
       "int main() { constexpr std::size_t N{1 << 4}; }"},
      {"int const N = 9; void k() { const int N = blockDim.x; }",
       "int const N = 1 << 4; void k() { const int N = blockDim.x; }"}};
  for (const auto& [before, after] : cases) EXPECT_EQ(with_settings(before, settings), after);
  for (const char* same : {"#define N(x) 4\n", "void f(const int N = 4, int M = 5);",
                           "// const int N = 4;", "struct S { int N() const { return 1; } };"}) {
    EXPECT_EQ(with_settings(same, settings), same);
  }
}

TEST(Settings, ReachTheVariableThatIsMeantAndNoOther) {
  // `@` stands for a value that must change, and `$` for one that must not.
  for (const std::string pattern :
       {"int N = @;", "static __device__ unsigned long N(@);", "#include <a>\nstd::size_t N{@};",
        "void f() { int i, *p = 0, M = 2, N = @; if (argc > 1) N = atoi(argv[1]); N = $; }",
        "void f() { int N = @; } void g() { long N = @; } void h() { int N = 4; }",
        "void f() { for (int N = $; N > 0;) {} if (a) b(); else N = $; } int N = @;",
        "void f(int M = 1, int N = $); void g() { a.N = $; T::N = $; int *N = $; }",
        "void f() { int N = @; } void k() { const int N = blockDim.x; }",
        "void f() { int N = $; } void g() { const int N = @; }",
        "void f() { int M = 8; } void g(int M) { int N = M; }",
        "#if A\nint N = 1 + @;\n#else\nint N = 2 * @;\n#endif",
        "void f() { int N = 0; N++; } void g() { int N = 1; N <<= 1; }",
        "void f() { int N = 0; cin >> N; } void g() { int N = -1; scanf(s, &N); }"}) {
    const auto filled = [&](const char* changed) {
      const std::string text = std::regex_replace(pattern, std::regex("(\\d [+*] )?@"), changed);
      return std::regex_replace(text, std::regex("\\$"), "4096");
    };
    EXPECT_EQ(with_settings(filled("$014096"), {{"N", "7"}}), filled("7"));
  }
  EXPECT_EQ(with_settings("bool N = false; f(N == 1);", {{"N", "true"}}),
            "bool N = true; f(N == 1);");

  std::vector<SourceFile> files{{"a.cu", "int N = 4096;\n"}, {"b.h", "const int N = 9;\n"}};
  apply_settings({{"N", "7"}}, files);
  EXPECT_EQ(files[0].bytes + files[1].bytes, "int N = 4096;\nconst int N = 7;\n");
}

TEST(Settings, EverySizeThatMattersIsSuggested) {
  for (const auto& [text, suggestion] : std::vector<std::pair<std::string, std::string>>{
           {"int main() { int M = 16384, N = 16384; int K = 4096; size_t bytes = M * K * N; }",
            "M=512 N=512 K=128 "},
           {"const int chunks = 64; const size_t ds = 1024ULL*1024ULL*chunks; int a[ds];",
            "ds=262144 "},
           {"int main() { int n = 1<<24; int threads = 1024, rounds = 1000; f(n, threads, rounds); "
            "}",
            "n=65536 "},
           {"#define LOG 26\n#define N (1 << LOG)\nint a[N];", "LOG=18 "},
           {"#define GL_CULL_VERTEX_IBM 103050\n#define DIM 1024\nint a[DIM];", "DIM=128 "},
           {"#define W 2048\n#define CELLS (W * W)\n#define BYTES ((size_t)1024 * W)\nf(CELLS, "
            "BYTES);",
            "W=256 "},
           {"int seed = 123456; double scale = 1000000; int mask = 0xffff, n = 100; f(seed, scale, "
            "mask, n);",
            ""}}) {
    EXPECT_EQ(suggestion_for(text), suggestion) << text;
  }
}

TEST(Settings, AnUnknownNameListsTheCandidatesLargestFirst) {
  const std::vector<SourceFile> files{
      {"a.cu",
       "#define BLOCK 256\r\n#define USECPSEC 1000000\r\nconst int SIZE = 1<<14; f(SIZE);"}};
  EXPECT_EQ(unknown_setting({{"SIZE", "1"}, {"D", "2"}}, files, {}, {"D=1"}), std::nullopt);
  EXPECT_THAT(unknown_setting({{"size", "1"}}, files, {}, {}).value_or(""),
              HasSubstr("(did you mean SIZE?); it has USECPSEC, SIZE, BLOCK"));
  EXPECT_EQ(suggestion_for(files[0].bytes), "SIZE=512 ");
  for (const char* bad : {"N", "N=", "2N=1"}) EXPECT_THROW(parse_settings({bad}), UsageError);
}

TEST(Functions, AreNamedWithTheirScopes) {
  const Tokens tokens(R"(
      MACRO(1) namespace a::b { extern "C" { void __launch_bounds__(8) k(const int* __restrict__ p,
      unsigned int = f(1, 2)) { g(); } }
      template <class T = int> struct __align__(8) S : B<T> { public: S() : x{1}, y(2) {}
      T operator()(T) const; };
      template <class T> T S<T>::operator()(T value) const { return value; } int v = h(1); })");
  std::vector<std::string> found;
  for (const Function& each : functions_in(tokens)) {
    found.push_back(each.name + "|" + parameter_types(tokens, each) + (each.has_body ? "{}" : ";"));
  }
  EXPECT_THAT(found, ElementsAre("a::b::k|const int * , unsigned int{}", "a::b::S::S|{}",
                                 "a::b::S::operator()|T;", "a::b::S::operator()|T{}"));
}

TEST(Functions, FromTheStarterLeaveTheStudentsLinesTheirNumbers) {
  const Project project{.starter_functions = {"check", "main"},
                        .starter = {{"a.cu", "bool check() { return real; }\nint main() {}\n"}}};
  std::vector<SourceFile> files{{"a.cu", "\nbool check() {\n  return true;\n}\nint mine;\n"}};
  take_starter_functions(project, files);
  const Tokens tokens(files[0].bytes);
  const auto line_of = [&](std::string_view word) {
    const auto token = std::find(tokens.begin(), tokens.end(), word);
    return token == tokens.end() ? 0 : token->line;
  };
  EXPECT_EQ(line_of("true"), 0);
  EXPECT_EQ(line_of("real"), 1);
  EXPECT_EQ(line_of("mine"), 5);
  EXPECT_EQ(line_of("main"), 2);
}

TEST(Functions, GetTheSpacesOfTheirOtherDeclarations) {
  const Tokens tokens(
      "struct S { __device__ int f(int); int f(float); };\n"
      "int S::f(int a) {} int S::f(float a) {}");
  Edits edits(tokens.source());
  ExecutionSpaces({&tokens}).mend(tokens, false, edits);
  EXPECT_THAT(edits.applied(), HasSubstr("\n__attribute__((device)) int S::f(int a) {} int S::"));
}

TEST(Globs, StayWithinAFolderUnlessTheySayOtherwise) {
  EXPECT_TRUE(matches_glob("src/*.cu", "src/A.CU"));
  EXPECT_FALSE(matches_glob("*.cu", "src/a.cu"));
  for (const char* path : {"src/a.cu", "src/x/y/a.cu"})
    EXPECT_TRUE(matches_glob("src/**/*.cu", path));
}

TEST(CellMagic, IsDroppedFromTheTopAndLinesKeepTheirNumbers) {
  EXPECT_EQ(plain_source("\r\n%%writefile a.cu\r\nint a;\r\n"), "\n\nint a;\n");
  EXPECT_EQ(plain_source("%%cuda"), "\n");
  EXPECT_EQ(plain_source("puts(R\"(\n%%)\");\n"), "puts(R\"(\n%%)\");\n");
}

TEST(Punctuation, OfAWordProcessorIsReadAsTyped) {
  EXPECT_EQ(plain_source("f(“it’s – //”, ‘a’, x – 1); // “so”\ng(\"“kept”\", \"a”);\n"),
            "f(\"it’s – //\", 'a', x - 1); // “so”\ng(\"“kept”\", \"a\");\n");
}

}  // namespace
}  // namespace warpgrade::source
