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

TEST(GradeRun, BlamesNoProgramForAFlagThatItDoesNotFollow) {
  Workspace here;
  here.write("p/build/compile_commands.json",
             R"([{"directory": ".", "file": "a.c", "command": "cc -include size.h a.c"}])");
  here.write("p/a.c", "int main(void) { return SIZE; }");
  const Outcome outcome = here.grade({"run", "p"});
  EXPECT_EQ(outcome.status, 3) << outcome;
  EXPECT_THAT(outcome.err, HasSubstr("is not followed"));
}

}  // namespace
}  // namespace warpgrade::test
