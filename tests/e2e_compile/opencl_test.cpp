#include <gmock/gmock.h>

#include "compile/toolchain.h"
#include "support/grade.h"

namespace warpgrade::test {
namespace {

using testing::ElementsAre;

class OpenClLab : public testing::Test {
 protected:
  void SetUp() override {
    if (const auto missing = compile::missing_for(compile::Target::opencl))
      GTEST_SKIP() << *missing;
    if (!compile::find_oclgrind()) GTEST_SKIP() << "Oclgrind is not installed";
  }

  void replace(const std::string& from, const std::string& to) {
    source_.replace(source_.find(from), from.size(), to);
  }

  Json grade() const {
    space_.write("knn.cpp", source_);
    return space_.grade_json({"knn-folds", "knn.cpp", "--case", "uneven-folds"}).submission();
  }

  Workspace space_;
  std::string source_ = read_file(source_dir() / "labs/knn-folds/solutions/row_per_work_item.cpp");
};

TEST_F(OpenClLab, NamesAFaultThatLeavesTheAnswerRight) {
  replace("  if (row >= count) return;",
          "  if (row >= count) { if (rows[row * 21] == 1 << 30) predictions[0] = 0; return; }");
  const Json graded = grade();
  ASSERT_THAT(error_kinds(graded), ElementsAre("out-of-bounds")) << graded;
  EXPECT_EQ(graded["findings"][0]["line"], 8);
  EXPECT_EQ(graded["score"], 12.5);
}

TEST_F(OpenClLab, GivesNothingForWorkOnTheHost) {
  // The kernel becomes a C++ function, which the host calls for each row.
  replace("const char* kSource = R\"(",
          "int id;\n#define __kernel\n#define __global\n"
          "#define get_global_id(axis) id");
  replace(")\";", "");
  source_.resize(source_.find("  const Device device"));
  source_ +=
      "  for (; id < count; ++id) classify(rows[0].features, count, k, predictions);\n"
      "  write_results(rows, predictions, count);\n}\n";
  const Json graded = grade();
  EXPECT_THAT(error_kinds(graded), ElementsAre("no-kernel")) << graded;
  EXPECT_EQ(graded["score"], 0);
}

TEST_F(OpenClLab, ADriverThatDoesNotLoadCostsTheStudentNothing) {
  const TempDir vendors;
  write_file(vendors.path() / "broken.icd", "libno-such-driver.so\n");
  space_.environment["OCL_ICD_VENDORS"] = vendors.path();
  const Json graded = grade();
  EXPECT_EQ(graded["status"], "ungraded") << graded;
  EXPECT_THAT(graded["reason"].get<std::string>(), testing::HasSubstr("clGetPlatformIDs failed"));
}

TEST_F(OpenClLab, ACrashBesideAWorkingDriverIsTheStudents) {
  source_ = "#include <CL/cl.h>\nint main() { return 1; }\n";
  const Json graded = grade();
  EXPECT_EQ(graded["status"], "graded") << graded;
  EXPECT_THAT(error_kinds(graded), ElementsAre("crash"));
}

}  // namespace
}  // namespace warpgrade::test
