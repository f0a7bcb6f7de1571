#include "lab/scratch_lab.h"

namespace warpgrade::lab {
namespace {

using ::testing::Pair;
using ProjectKeys = ScratchLab;

TEST_F(ProjectKeys, AreRead) {
  const Lab lab = load_lab(kVersionOne / "../project");
  const source::Assignment& assignment = lab.assignment;
  EXPECT_THAT(assignment.functions, ElementsAre("Scan::naive", "Scan::efficient"));
  EXPECT_THAT(assignment.sources, ElementsAre("src/*.cu", "util.cpp"));
  EXPECT_THAT(assignment.project.include_folders, ElementsAre("src"));
  EXPECT_THAT(assignment.project.defines, ElementsAre("FAST", "WIDTH=4"));
  EXPECT_THAT(assignment.project.libraries, ElementsAre("m"));
  EXPECT_EQ(assignment.project.starter.at(0).name, "src/scan.cu");
  EXPECT_EQ(assignment.supplied.at(0).name, "test/driver.c");
  EXPECT_THAT(lab.cases[1].set, ElementsAre(Pair("N", "1 << 12"), Pair("ROUNDS", "1")));
}

TEST_F(ProjectKeys, AreRefusedWithTheirCause) {
  EXPECT_EQ(refusal(kSmallSpec + "sources: ../a.cu"), "5: '../a.cu' lies outside the submission");
  EXPECT_THAT(refusal(kSmallSpec + "libraries: m pthread"), HasSubstr("is not one name"));
  EXPECT_EQ(refusal(kSmallSpec + "from_starter: main"),
            "5: no file in starter/ defines a function 'main'");
  EXPECT_THAT(refusal(kSmallSpec + "set: {N=4: 4}"), HasSubstr("not the name of a macro"));
}

}  // namespace
}  // namespace warpgrade::lab
