#include "source/lacks.h"

#include <gtest/gtest.h>

#include <regex>

namespace warpgrade::source {
namespace {

/// With `call`, `Type` and `VALUE` lacked. A stop is shown as `!` and the name that it gives.
std::string without_lacks(std::string_view text) {
  const Tokens tokens(text);
  Lacks lacks;
  for (const char* name : {"call", "Type", "VALUE"}) lacks[name] = {name, "feature"};
  Edits edits(text);
  set_aside(with_dependants(lacks, {&tokens}), tokens, ExecutionSpaces({&tokens}), edits);
  static const std::regex stop(R"re(__wg_lack\("(\w+)", "feature"\))re");
  return std::regex_replace(edits.applied(), stop, "!$1");
}

TEST(Lacks, StopOnlyTheStatementsThatNeedThem) {
  EXPECT_EQ(without_lacks("void f() { a(); if (b) call(1,\n2); else c(); d(); }"),
            "void f() { a(); if (b) !call;\n else c(); d(); }");
  EXPECT_EQ(without_lacks("void f() { if (a) b(); else if (call()) c(); for (;VALUE;) {} }"),
            "void f() { if (a) b(); else if (!call) c(); for (!VALUE;;) {} }");
  EXPECT_EQ(without_lacks("void f() { switch (a) { case b::c: call(); break; default: d(); } }"),
            "void f() { switch (a) { case b::c: !call; break; default: d(); } }");
  EXPECT_EQ(without_lacks("void f() { switch (a) { case VALUE: b(); } c(); }"),
            "void f() { !VALUE; c(); }");
}

TEST(Lacks, PassToWhatIsDeclaredWithThemInItsScope) {
  EXPECT_EQ(without_lacks("void f() { Type a, *b = 0; g(b); } void h(int b) { g(b); }"),
            "void f() { __wg_lacked a, *b = 0; !Type; } void h(int b) { g(b); }");
  EXPECT_EQ(without_lacks("void f() { { int n = call(); g(n); } g(n); }"),
            "void f() { { !call; !call; } g(n); }");
  EXPECT_EQ(without_lacks("Type<float, 2> t; void f(ns::Type& u, int v) { g(t); g(u); g(v); }"),
            "__wg_lacked t; void f(__wg_lacked& u, int v) { !Type; !Type; g(v); }");
  EXPECT_EQ(without_lacks("#define A B\n#define B call()\nvoid f() { A; }"),
            "#define A B\n#define B call()\nvoid f() { !call; }");
}

TEST(Lacks, LeaveCodeAloneWhereAStopCouldChangeItsMeaning) {
  for (const char* text :
       {"void f() { if (a) CHECK(call()) b(); }", "void f() { g(1\n#ifdef X\n, VALUE\n#endif\n); }",
        "struct Type { Type(); }; void f() { Type timer; }"}) {
    EXPECT_EQ(without_lacks(text), text);
  }
  EXPECT_EQ(without_lacks("void f() {\n#if X\nCHECK(call())\n#endif\nb(); }"),
            "void f() {\n#if X\n!call;\n#endif\nb(); }");
}

}  // namespace
}  // namespace warpgrade::source
