#include <gmock/gmock.h>

#include "support/grade.h"

namespace warpgrade::test {
namespace {

using testing::HasSubstr;

TEST(GradeRun, FollowsCMakeWithNoToolkitAndWritesNothingThere) {
  Workspace here;
  here.write("p/CMakeLists.txt",
             "cmake_minimum_required(VERSION 3.18)\nproject(p LANGUAGES CUDA)\n"
             "execute_process(COMMAND touch ${CMAKE_SOURCE_DIR}/touched)\n"
             "find_package(CUDAToolkit REQUIRED)\nadd_executable(p src/new.c)\nenable_language(C)\n"
             "target_include_directories(p PRIVATE ../inc)\n"
             "target_compile_definitions(p PRIVATE A=2)\ntarget_link_libraries(p CUDA::cudart)\n");
  here.write("p/src/new.c",
             "#include <b.def>\n#include <stdio.h>\nint main(void) { printf(\"=%d\", A * B); }");
  here.write("p/src/old.c", "int main(void) {}");
  here.write("inc/b.def", "#define B 3");
  const Outcome outcome = here.grade({"run", "p", "--set", "B=4 + 1"});
  EXPECT_THAT(outcome.out, HasSubstr("=10")) << outcome;
  EXPECT_FALSE(fs::exists(here.path() / "p/touched"));

  const Outcome unknown = here.grade({"run", "p/src/new.c", "-I", "inc", "--set", "C=1"});
  EXPECT_EQ(unknown.status, 2);
  EXPECT_THAT(unknown.err, HasSubstr("it has B"));
}

TEST(GradeRun, KeepsTheCudaFilesOfAFolderOfALargerProject) {
  Workspace here;
  here.write(
      "p/CMakeLists.txt",
      "CUDA_ADD_EXECUTABLE(p main.c mine.cu)\ninclude(CheckLanguage)\ncheck_language(CUDA)\n");
  here.write("p/main.c", "void mine(void);\nint main(void) { mine(); }");
  here.write("p/mine.cu", "extern \"C\" void mine() { puts(\"linked\"); }");
  const Outcome outcome = here.grade({"run", "p"});
  EXPECT_THAT(outcome.out, HasSubstr("linked")) << outcome;
  EXPECT_THAT(outcome.err, testing::Not(HasSubstr("followed")));
}

TEST(GradeRun, IncludesFirstWhatTheBuildSaysToEachFile) {
  Workspace here;
  here.write("p/Makefile",
             "p:\n\tcc -include size.h -include stdint.h -I inc -c src/a.c\n"
             "\tnvcc --pre-include=../other.h,cfloat b.cu a.o\n");
  here.write("p/inc/size.h", "#include \"base.h\"\n#define SIZE (BASE + 1)");
  here.write("p/inc/base.h", "#define BASE 6");
  here.write("other.h", "enum { SIZE = 2 };");
  here.write("p/src/a.c", "int a(void) { return (uint8_t)SIZE; }");
  here.write("p/b.cu",
             "extern \"C\" int a();\n"
             "int main() { printf(\"=%d %d %d %d\", a(), SIZE, FLT_RADIX, __LINE__); }");
  const Outcome outcome = here.grade({"run", "p", "--set", "BASE=8"});
  EXPECT_THAT(outcome.out, HasSubstr("=9 2 2 2")) << outcome;
}

}  // namespace
}  // namespace warpgrade::test
