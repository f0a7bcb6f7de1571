#include <gmock/gmock.h>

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
  for (const char* same : {"#define N(x) 4\n", "void f(const int N = 4, int M = 5);", "int N = 4;",
                           "// const int N = 4;", "struct S { int N() const { return 1; } };"}) {
    EXPECT_EQ(with_settings(same, settings), same);
  }
}

TEST(Settings, AnUnknownNameListsTheCandidatesLargestFirst) {
  const std::vector<SourceFile> files{
      {"a.cu", "#define BLOCK 256\r\n#define USECPSEC 1000000\r\nconst int SIZE = 1<<14;"}};
  EXPECT_EQ(unknown_setting({{"SIZE", "1"}, {"D", "2"}}, files, {}, {"D=1"}), std::nullopt);
  EXPECT_THAT(unknown_setting({{"size", "1"}}, files, {}, {}).value_or(""),
              HasSubstr("(did you mean SIZE?); it has USECPSEC, SIZE, BLOCK"));
  EXPECT_EQ(largest_constant(files).value_or(LargeConstant()).name, "SIZE");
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

TEST(Punctuation, OfAWordProcessorIsReadAsTyped) {
  EXPECT_EQ(plain_source("f(“it’s – //”, ‘a’, x – 1); // “so”\ng(\"“kept”\", \"a”);\n"),
            "f(\"it’s – //\", 'a', x - 1); // “so”\ng(\"“kept”\", \"a\");\n");
}

}  // namespace
}  // namespace warpgrade::source
