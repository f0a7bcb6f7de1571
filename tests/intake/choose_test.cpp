#include "base/error.h"
#include "intake/fixtures.h"

namespace warpgrade::intake {
namespace {

using Choose = IntakeTest;

constexpr const char* kCallsLaunch = "void launch(int n);\nint main() { launch(1); }\n";
constexpr const char* kDefinesLaunch = "__global__ void k() {}\nvoid launch(int n) {}\n";

TEST_F(Choose, IgnoresDebrisAndTheCoursesLibrary) {
  const Submission got = read({{"LAB7.CU", program()},
                               {"._LAB7.CU", "\5\26\7"},
                               {"__MACOSX/LAB7.CU", program(1)},
                               {".git/x.cu", program(2)},
                               {"lab7.cu~", program(3)},
                               {"x64/lab7.cudafe1.cpp", program(4)},
                               {"build/CMakeFiles/id.cu", program(5)},
                               {"build/lab7.cu", program(6)},
                               {"wb.h", ""},
                               {"generator.cpp", "int main() { return 0; }"}});
  EXPECT_THAT(names_in(got), ElementsAre("LAB7.CU"));
  EXPECT_THAT(got.notes,
              ElementsAre("graded LAB7.CU and left out build/lab7.cu and generator.cpp"));
}

TEST_F(Choose, NamesBothOfTwoPrograms) {
  const Submission got = read({{"lab7.cu", program(1)}, {"lab7_final.cu", program(2)}});
  EXPECT_EQ(got.problem, Problem::ambiguous);
  EXPECT_THAT(got.explanation, HasSubstr("lab7.cu and lab7_final.cu could each be the program"));
}

TEST_F(Choose, SaysThatADownloadIsNoOneSubmission) {
  EXPECT_THAT(read({{"a_1_10_lab.cu", program(1)}, {"b_2_11_lab.cu", program(2)}}).explanation,
              HasSubstr("a Canvas download"));
}

TEST_F(Choose, TakesWhatANotebookWritesLast) {
  const Submission got = read({{"lab.ipynb", R"({"cells": [
      {"cell_type": "markdown", "source": ["%%writefile notes.cu\n", "int main() {}"]},
      {"cell_type": "code", "source": ["%%writefile lab.cu\n", "a first try"]},
      {"cell_type": "code", "source": ["%%writefile k.cuh\n", "__global__ void k() {}"]},
      {"cell_type": "code", "source": ["\n%%writefile /content/lab.cu\n", "#include \"k.cuh\"\n"]},
      {"cell_type": "code", "source": ["%%writefile -a lab.cu\n", "int main() {}"]},
      {"cell_type": "code", "source": []},
      {"cell_type": "code", "source": ["!nvcc lab.cu\n", "!./a.out"]}]})"}});
  ASSERT_THAT(names_in(got), ElementsAre("k.cuh", "lab.cu"));
  EXPECT_EQ(got.files[1].bytes, "#include \"k.cuh\"\nint main() {}");
  EXPECT_THAT(got.notes, ElementsAre("the source was taken from the cells of lab.ipynb"));
}

TEST_F(Choose, CopiesAndTheUntouchedStarterAreNoRivals) {
  wanted_.assignment.starter = {{"main.cu", program(9)}};
  const Submission got = read({{"a.cu", program()},
                               {"copy/a.cu", "\xEF\xBB\xBF" + program() + "\r\n"},
                               {"starter.cu", program(9)}});
  EXPECT_THAT(names_in(got), ElementsAre("a.cu"));
  EXPECT_EQ(read({{"starter.cu", program(9)}}).program, "starter.cu");
}

TEST_F(Choose, AMainInACommentOrDisabledCodeIsNoProgram) {
  const Submission got = read({{"a.cu", program()},
                               {"b.cu", "/*\n" + program(1) + "*/ auto s = \"int main() {\";"},
                               {"c.cu", "#if 0\n#ifdef X\n#endif\n" + program(2) + "#endif\n"}});
  EXPECT_THAT(names_in(got), ElementsAre("a.cu"));
}

TEST_F(Choose, FindsThisLabInACloneOfSeveral) {
  EXPECT_EQ(read({{"Lab 3/a.cu", program(3)}, {"lab_7/a.cu", program(7)}}).program, "lab_7/a.cu");
  EXPECT_EQ(read({{"final/a.cu", program(3)}, {"lab7/a.cu", program(7)}}).problem,
            Problem::ambiguous);
}

TEST_F(Choose, KeepsWhatTheProgramIncludesOrLinksWith) {
  const Submission got =
      read({{"src/main.cpp", "#include \"api.h\"\nint main() { launch(N); }"},
            {"include/api.h", "extern int N;\nextern \"C\" { void launch(int); }"},
            {"src/kernels.cu", kDefinesLaunch},
            {"src/size.c", "int N = 4;"},
            {"src/scratch.cu", "this is not code"}});
  EXPECT_THAT(names_in(got),
              ElementsAre("include/api.h", "src/kernels.cu", "src/main.cpp", "src/size.c"));
}

TEST_F(Choose, TwoVersionsOfAKernelFileAreAmbiguous) {
  const Submission got = read({{"main.cu", kCallsLaunch},
                               {"k1.cu", kDefinesLaunch},
                               {"k2.cu", std::string(kDefinesLaunch) + "int more;"}});
  EXPECT_THAT(got.explanation, HasSubstr("k1.cu and k2.cu"));
}

TEST_F(Choose, RestoresNamesThatWereChangedOnTheWay) {
  const std::string includer = "#include \"kernel.cu\"\nint main() {}";
  for (const char* name : {"kernel-1.cu", "kernel (2).cu", "kernel.cu.txt"}) {
    EXPECT_THAT(names_in(read({{"main.cu", includer}, {name, kDefinesLaunch}})),
                ElementsAre("kernel.cu", "main.cu"));
  }
  EXPECT_EQ(read({{"lab7.cu.txt", program()}, {"input.txt", "1 2 3"}}).program, "lab7.cu");
}

TEST_F(Choose, AnIncludeFindsItsOwnFileOrIsAmbiguous) {
  const std::string steps = "#include <step-1.h>\n#include \"STEP-2.H\"\nint main() {}";
  EXPECT_THAT(names_in(read({{"a.cu", steps}, {"i/step-1.h", "1"}, {"i/step-2.h", "2"}})),
              ElementsAre("a.cu", "i/step-1.h", "i/step-2.h"));
  const Submission got =
      read({{"a.cu", "#include \"k.h\"\nint main() {}"}, {"k (1).h", "1"}, {"k (2).h", "2"}});
  EXPECT_THAT(got.explanation, HasSubstr("k (1).h and k (2).h"));
}

TEST_F(Choose, ReadsUtf16Source) {
  std::string wide = "\xFF\xFE";
  for (const char c : program()) wide += {c, '\0'};
  const Submission got = read({{"a.cu", wide}, {"tool.c", "int main() {}"}});
  EXPECT_EQ(got.program, "a.cu");
  EXPECT_EQ(got.files.at(0).bytes, wide);
  EXPECT_THAT(read({{"unmarked/a.cu", wide.substr(2)}}).explanation,
              testing::HasSubstr("save it as UTF-8"));
}

TEST_F(Choose, AFunctionLabLeavesOutTheStudentsOwnDriver) {
  wanted_.assignment = {.functions = {"launch"}, .supplied = {{"driver.c", kCallsLaunch}}};
  const Submission got =
      read({{"mine.cu", kDefinesLaunch}, {"try.c", kCallsLaunch}, {"driver.c", kCallsLaunch}});
  EXPECT_THAT(names_in(got), ElementsAre("mine.cu"));
}

TEST_F(Choose, KeepsOpenClKernels) {
  const Submission got = read({{"host.c", "int main() { fopen(\"knn.cl\", \"r\"); }"},
                               {"knn.cl", "__kernel void k() {}"},
                               {"old.cl", "__kernel void j() {}"}});
  EXPECT_THAT(names_in(got), ElementsAre("host.c", "knn.cl"));
}

TEST_F(Choose, SourceWithNoMainGoesToTheCompiler) {
  const Submission got = read({{"k.cu", kDefinesLaunch}});
  EXPECT_EQ(got.problem, Problem::none);
  EXPECT_THAT(names_in(got), ElementsAre("k.cu"));
}

TEST_F(Choose, SaysWhatCameInsteadOfSource) {
  const Submission got = read({{"report.pdf", "%PDF"}, {"a.exe", "MZ"}});
  EXPECT_EQ(got.problem, Problem::no_source);
  EXPECT_EQ(got.explanation, "no source file was handed in, only a.exe and report.pdf");
}

TEST_F(Choose, ANamedFileBringsItsIncludesButNothingFromOutside) {
  const fs::path folder =
      folder_with({{"me/main.cu", "#include \"k.cuh\"\n#include \"../other/x.h\"\n" + program()},
                   {"me/k.cuh", ""},
                   {"me/rival.cu", program(1)},
                   {"other/x.h", ""}});
  const Submission got = read_submission({folder / "me/main.cu"}, wanted_);
  EXPECT_THAT(names_in(got), ElementsAre("k.cuh", "main.cu"));
  EXPECT_THAT(got.project.unread_includes, ElementsAre("../other/x.h"));
  EXPECT_EQ(got.root, folder / "me");
  EXPECT_THROW(read_submission({folder / "absent.cu"}, wanted_), UsageError);
}

TEST_F(Choose, LooseSourcesAreOnlyThoseAtTheTop) {
  EXPECT_EQ(read_loose_sources(folder_with({{"sub/a.cu", program()}}), wanted_).problem,
            Problem::no_source);
  EXPECT_EQ(read_loose_sources(folder_with({{"a.cu", program()}}), wanted_).program, "a.cu");
}

}  // namespace
}  // namespace warpgrade::intake
