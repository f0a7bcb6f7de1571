#include "source/mend.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <random>

namespace warpgrade::source {
namespace {

std::string mended(std::string_view source, void (*mend)(const Tokens&, Edits&) = mend_dialect) {
  Edits edits(source);
  mend(Tokens(source), edits);
  return edits.applied();
}

std::vector<std::string_view> texts_of(std::string_view source) {
  std::vector<std::string_view> texts;
  for (const Token& token : Tokens(source)) texts.push_back(token.text);
  return texts;
}

TEST(Tokens, SkipCommentsAndKeepLiteralsWhole) {
  EXPECT_THAT(texts_of("a /* b */ 1'000 // c \\\n d\n \"e\\\"//\" R\"x()\")x\" '\"'"),
              testing::ElementsAre("a", "1'000", "\"e\\\"//\"", "R\"x()\")x\"", "'\"'"));
}

TEST(Tokens, KnowLinesAndDirectives) {
  const Tokens tokens("/*\n*/ #include \"a\\\"\n#define X \\\n 1\nit's\nb");
  EXPECT_EQ(tokens.directive(0), "include");
  EXPECT_EQ(tokens[2].kind, TokenKind::header_name);
  EXPECT_EQ(tokens[2].text, "\"a\\\"");
  EXPECT_EQ(tokens.directive_end(3), 7);
  EXPECT_EQ(tokens[6].line, 4);
  EXPECT_EQ(tokens[9].text, "b");
  EXPECT_EQ(tokens[9].line, 6);
}

TEST(Mend, EscapesRegisterNamesOnlyInAssemblyWithOperands) {
  EXPECT_EQ(mended(R"(asm volatile("mov.u32 %0, " "%laneid;" : "=r"(a));)"),
            R"(asm volatile("mov.u32 %0, " "%%laneid;" : "=r"(a));)");
  for (const char* fine : {R"(asm("mov.u32 %0, %%laneid;" : "=r"(a));)",
                           R"(asm("mov.u32 t, %laneid;");)", R"(asm("inc %k0" : "+r"(a));)"}) {
    EXPECT_EQ(mended(fine), fine);
  }
}

TEST(Mend, ImportsIntegersWhereAProgramCastsToThem) {
  EXPECT_EQ(mended("a = (unsigned int *)wbImport(f(0), &n);", mend_wb_calls),
            "a = (unsigned int *)wbImportInts(f(0), &n);");
  EXPECT_EQ(mended("a = static_cast<int*>(wbImport(f, &n));", mend_wb_calls),
            "a = static_cast<int*>(wbImportInts(f, &n));");
  for (const char* source : {"a = (float*)wbImport(f, &n);", "a = (int*)wbImport(f, &n, \"Real\");",
                             "a = (int*)wbImport(f, &n); a[0] = ((float*)a)[0];"}) {
    EXPECT_EQ(mended(source, mend_wb_calls), source);
  }
}

TEST(Mend, SetsAsideAHomeMadeWbSolutionButNotAWrapper) {
  EXPECT_EQ(mended("float* wbImport(char* f) {} void wbSolution(int a) {}", mend_wb_calls),
            "float* wbImport_unused(char* f) {} void wbSolution_unused(int a) {}");
  const char* wrapper = "void wbSolution(Matrix m) { wbSolution(args, m.data, m.size); }";
  EXPECT_EQ(mended(wrapper, mend_wb_calls), wrapper);
}

TEST(Mend, OpensStdAsTheFirstLibwbDid) {
  EXPECT_EQ(mended("#include <wb.h>\n#define N 1\nint a;", open_std_after_wb),
            "#include <wb.h>\n#define N 1\nusing namespace std; int a;");
  EXPECT_EQ(mended("#include <map>\nint a;", open_std_after_wb), "#include <map>\nint a;");
}

TEST(Mend, JoinsSpacedChevrons) {
  EXPECT_EQ(mended("k << <a, b >> > (x);"), "k <<< a, b >>>  (x);");
  EXPECT_EQ(mended("k<T> << <(n >> 1), f<g<2> >::x >> >(x);"),
            "k<T> <<< (n >> 1), f<g<2> >::x >>> (x);");
  EXPECT_EQ(mended("k <<\n<a, b >> /* c */\n> (x);"), "k <<<\na, b >>>\n (x);");
  EXPECT_EQ(mended("#define GO k << <1, 1 >> \\\n>()"), "#define GO k <<< 1, 1 >>>\\\n()");
}

TEST(Mend, LeavesValidCodeAlone) {
  for (const char* source : {
           "friend ostream& operator<< <T>(ostream&, A<B<C<T> > >);",
           "vector<vector<vector<int> > >(3); k<<<1, 2>>>();",
           "puts(\"<< < >> >\"); // << <\n",
           "int main() { return 0; } struct A { void main() { return; } };",
           "void f(unsigned int (*g)(int), long long (x)[3]); function<unsigned int(int)> h;",
           "#pragma unroll 4\nfor (;;) {}\n#pragma unroll\n#ifdef A\nwhile (1);\n#endif\n",
           "extern __shared__ unsigned int bins[]; extern __shared__ float tile[][16];",
       }) {
    EXPECT_EQ(mended(source), source);
  }
}

TEST(Mend, MakesMainReturnAnInt) {
  EXPECT_EQ(mended("void main() { auto f = [&](int) { return; }; if (f) return; }"),
            "int  main() { auto f = [&](int) { return; }; if (f) return 0; }");
  EXPECT_EQ(mended("#include <a>\nmain() {}"), "#include <a>\nint main() {}");
}

TEST(Mend, AcceptsWhatOnlyNvccDoes) {
  EXPECT_EQ(mended("#ifndef __CUDACC__\n#define __CUDACC__\n#endif\n"),
            "#ifndef __CUDACC__\n\n#endif\n");
  EXPECT_EQ(mended("x = unsigned int(y);"), "x = (unsigned int)(y);");
  EXPECT_EQ(mended("#pragma unroll\nint i;\n#pragma unroll 0\nfor"), "\nint i;\n\nfor");
  EXPECT_EQ(mended("k<<<{1, 2}, dim3{3, 4}>>>();"), "k<<<dim3{1, 2}, dim3{3, 4}>>>();");
  EXPECT_EQ(mended("__device__ __shared__ int a;"), "           __shared__ int a;");
  EXPECT_EQ(mended("extern __shared__ int a[8];"), "       __shared__ int a[8];");
}

TEST(Mend, TakesVariablesOutOfAJumpsWay) {
  EXPECT_EQ(mended("void f() { if (a) { goto E; } dim3 g(1); int *p = 0, n; use(g); E: free(p); }",
                   mend_jumps),
            "void f() { if (a) { goto E; }int * p ,n ;{ dim3 g(1); p = 0, (void)0; use(g); }E: "
            "free(p); }");
  const char* backwards = "void f() { a(); again: int x = 1; goto again; }";
  EXPECT_EQ(mended(backwards, mend_jumps), backwards);
}

TEST(Mend, DecodesSourceAsEditorsSaveIt) {
  using namespace std::string_view_literals;
  EXPECT_EQ(plain_source("\xEF\xBB\xBFx\r\ny\rz ;\x1A"), "x\ny\nz ;\n");
  EXPECT_EQ(plain_source("\xFF\xFEx\0\r\0\n\0"sv), "x\n");
  EXPECT_EQ(plain_source("// \xEF\xF0\xE8\xE2\xE5\xF2 \xEC\xE8\xF0\n"),
            "// \xEF\xF0\xE8\xE2\xE5\xF2 \xEC\xE8\xF0\n");
  EXPECT_EQ(plain_source("// \x94\\\r\nx; // я\\\ny"), "// \x94?\nx; // я\\\ny\n");
}

TEST(Mend, KeepsTheLineCountOfAnyText) {
  const std::vector<std::string> pieces{"<",
                                        "<< <",
                                        ">> >",
                                        "(",
                                        ")",
                                        "{",
                                        "}",
                                        "[",
                                        "]",
                                        ";",
                                        "\n",
                                        "\\\n",
                                        "\"",
                                        "'",
                                        "/*",
                                        "*/",
                                        "//",
                                        "#",
                                        " goto E",
                                        " E:",
                                        " void ",
                                        "main",
                                        "return",
                                        "=",
                                        ",",
                                        " int ",
                                        " unsigned ",
                                        "R\"(",
                                        "\n#pragma unroll",
                                        "\n#include ",
                                        " extern __shared__ ",
                                        " p",
                                        "*",
                                        "\n#define __CUDACC__"};
  std::mt19937 random(1);
  for (int trial = 0; trial < 3000; ++trial) {
    std::string source;
    for (int i = 0; i < 40; ++i) source += pieces[random() % pieces.size()];
    for (const auto mend : {mend_dialect, mend_jumps}) {
      ASSERT_EQ(std::ranges::count(mended(source, mend), '\n'), std::ranges::count(source, '\n'))
          << source;
    }
  }
}

}  // namespace
}  // namespace warpgrade::source
