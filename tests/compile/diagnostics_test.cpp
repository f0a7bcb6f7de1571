#include "compile/diagnostics.h"

#include <gmock/gmock.h>

namespace warpgrade::compile {
namespace {

class Diagnostics : public testing::Test {
 protected:
  std::vector<Finding> read(std::string_view log) const {
    return assign_blame(errors_in(log, sources_), sources_, Target::cpu);
  }

  Finding read_one(std::string_view log) const {
    const std::vector<Finding> findings = read(log);
    EXPECT_EQ(findings.size(), 1) << log;
    return findings.empty() ? Finding() : findings.front();
  }

  const Sources sources_{{.files = {{"lab: 7 (2).cu", "int main() {\n  helper(1);\n}"},
                                    {"ядро.cu", "int main() {}"},
                                    {"wb.h", "void wbImportChar();"}}}};
};

TEST_F(Diagnostics, ReadEachCompilersForm) {
  const Finding clang = read_one(
      "lab: 7 (2).cu:8:13: error: expected ';' after expression\n"
      "lab: 7 (2).cu:2:1: note: declared here\n"
      "1 error generated when compiling for sm_80.\n"
      "lab: 7 (2).cu:8:13: error: expected ';' after expression\n");
  EXPECT_EQ(clang.kind, Kind::compile_error);
  EXPECT_EQ(clang.place, (Place{"lab: 7 (2).cu", 8, 13}));
  EXPECT_EQ(clang.message, "expected ';' after expression");
  EXPECT_THAT(clang.related,
              testing::ElementsAre(Related{{"lab: 7 (2).cu", 2, 1}, "declared here"}));

  const Finding nvcc = read_one(
      "________.cu(2): warning #940-D: missing return statement\n"
      "________.cu(3): error: identifier \"x\" is undefined\n"
      "  puts(\"a.cu(1): error: quoted\");\n");
  EXPECT_EQ(nvcc.place, (Place{"ядро.cu", 3}));
}

TEST_F(Diagnostics, TraceAnErrorInAHeaderToTheStudentsLine) {
  EXPECT_EQ(read_one("/usr/include/a.h:9:1: error: bad\n"
                     "ядро.cu:4:2: note: in instantiation of 'f<int>' requested here\n")
                .place.line,
            4);
  EXPECT_EQ(read_one("/usr/include/a.h(9): error: bad\n"
                     "          detected during instantiation of \"f\" at line 5 of ядро.cu\n")
                .place.line,
            5);
  EXPECT_EQ(
      read_one("In file included from ядро.cu:6:\n/usr/include/a.h:9:1: error: bad\n").place.line,
      6);
  EXPECT_EQ(read_one("/usr/include/a.h:9:1: error: bad\n").kind, Kind::unsupported);
}

TEST_F(Diagnostics, ExplainTheLinkersErrors) {
  for (const char* log : {"x.cu:9: error: undefined reference to 'helper(int)'\n"
                          "collect2: error: ld returned 1 exit status\n",
                          "/usr/bin/ld: x.o: undefined reference to `helper(int)'\n",
                          "ld.lld: error: undefined symbol: __device_stub__helper(int)\n",
                          "nvlink error   : Undefined reference to '_Z6helperi' in 'x.o'\n"}) {
    const Finding finding = read_one(log);
    EXPECT_EQ(finding.kind, Kind::compile_error);
    EXPECT_EQ(finding.message, "'helper' is used but never defined");
    EXPECT_EQ(finding.place.line, 2);
  }
  EXPECT_EQ(read_one("error: undefined reference to 'Ops::Hist::run(std::size_t)'").message,
            "'Hist::run' is used but never defined");
  EXPECT_EQ(read_one("error: undefined reference to '__cudaSomething'").kind, Kind::unsupported);
  EXPECT_EQ(read_one("error: x.o: multiple definition of 'main'").message,
            "more than one file has a main function: lab: 7 (2).cu, ядро.cu");
}

/// An error on the second line of `source`, in words that no compiler uses.
Finding blamed(const std::string& source, const std::string& quoted, source::Project project = {}) {
  const Sources sources({.files = {{"a.cu", source}, {"wb.h", "void wbImportChar();"}},
                         .project = std::move(project)});
  return assign_blame(errors_in("a.cu:2:1: error: неизвестно '" + quoted + "'", sources), sources,
                      Target::cpu)
      .at(0);
}

TEST(Blame, RestsOnTheSourceAndNotOnWording) {
  using Cases = std::vector<std::pair<std::string, std::string>>;
  for (const auto& [source, name] : Cases{{"\n#include <cudnn.h>", "x"},
                                          {"\n#include <mpi.h>", "x"},
                                          {"\ncudaIpcMemHandle_t h;", "cudaIpcMemHandle_t"},
                                          {"\nx = saturate(y);", "saturate"},
                                          {"\nwbImportChar();", "wbImportChar"}}) {
    EXPECT_EQ(blamed(source, name).kind, Kind::unsupported) << source;
  }
  for (const auto& [source, name] :
       Cases{{"\n#include \"kernel.h\"", "kernel.h"},
             {"\ncudaMemCpy();", "cudaMemCpy"},
             {"\nthrust = 1;", "thrust"},
             {"\nsaturate = 1;", "saturate"},
             {"void cudaErrorCheck() {}\ncudaErrorCheck(1);", "cudaErrorCheck"},
             {"\nwbImprot();", "wbImprot"}}) {
    EXPECT_EQ(blamed(source, name).kind, Kind::compile_error) << source;
  }
  EXPECT_THAT(blamed("\n#include \"../x.h\"", "../x.h", {.unread_includes = {"../x.h"}}).message,
              testing::HasSubstr("../x.h lies outside what was given"));
}

TEST(Blame, NamesAMissingBraceOnce) {
  const Sources sources(
      {.files = {{"a.cu", "void f() {\n  for (;;) {\n    g();\n}\nvoid h() {}\n"}}});
  const std::vector<Finding> findings = assign_blame(
      errors_in("a.cu:5:10: error: one [Parse Issue]\na.cu:5:12: error: two [Parse Issue]",
                sources),
      sources, Target::cpu);
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings[0].place.line, 2);
}

TEST_F(Diagnostics, TellAFaultOfTheMachineFromAQuotation) {
  EXPECT_TRUE(
      tool_fault_in("fatal error: IO failure on output stream: No space left on device", sources_));
  EXPECT_TRUE(tool_fault_in("PLEASE submit a bug report to", sources_));
  EXPECT_FALSE(tool_fault_in("ядро.cu:1:2: error: No space left on device", sources_));
}

}  // namespace
}  // namespace warpgrade::compile
