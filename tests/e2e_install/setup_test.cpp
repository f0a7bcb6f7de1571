// The real set-up scripts, in a checkout whose product is a few lines of CMake.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/text.h"
#include "support/grade.h"

namespace warpgrade::test {
namespace {

using testing::HasSubstr;

class SetUpScript : public testing::Test {
 protected:
  void SetUp() override {
    workspace.write("my checkout/CMakeLists.txt", R"(
      cmake_minimum_required(VERSION 3.22)
      project(Tiny NONE)
      add_custom_target(product COMMAND echo noise
        COMMAND sh -c "echo built >> builds && cp ../harness/grade grade && chmod +x grade" VERBATIM))");
    workspace.write("my checkout/cmake/unused", "");
    set_product("echo first \"$@\"; cat; exit 1");
    fs::copy(source_dir() / "scripts", checkout / "scripts", fs::copy_options::recursive);
    workspace.environment["WARPGRADE_INSTALL"] = "none";
  }

  void set_product(const std::string& script) const {
    write_file(checkout / "harness/grade", "#!/bin/sh\n" + script + "\n");
  }
  Outcome grade(const std::string& argument = "x") const {
    return workspace.run({checkout / "scripts/grade", argument}, "input\n");
  }

  Workspace workspace;
  fs::path checkout = workspace.path() / "my checkout";
};

TEST_F(SetUpScript, BuildsOnlyWhenStaleAndLeavesTheStreamsToGrade) {
  const Outcome first = grade("two words");
  EXPECT_EQ(first.out, "first two words\ninput\n") << first;
  EXPECT_EQ(first.status, 1);
  EXPECT_EQ(grade().err, "");
  EXPECT_EQ(read_file(checkout / "build/builds"), "built\n");

  set_product("echo second");
  EXPECT_EQ(grade().out, "second\n");

  fs::rename(checkout, workspace.path() / "moved");
  checkout = workspace.path() / "moved";
  EXPECT_EQ(grade().out, "second\n");
}

TEST_F(SetUpScript, SeveralAtOnceBuildOnce) {
  const Outcome outcome = workspace.run(
      {"sh", "-c", "for i in 1 2 3; do \"$0\" x & done; wait", checkout / "scripts/grade"});
  EXPECT_EQ(outcome.out, "first x\nfirst x\nfirst x\n") << outcome;
  EXPECT_EQ(read_file(checkout / "build/builds"), "built\n");
}

TEST_F(SetUpScript, AFailedBuildIsNoVerdictAndRunsNoOldProgram) {
  grade();
  fs::remove(checkout / "harness/grade");
  for (int attempt = 0; attempt < 2; ++attempt) {
    const Outcome outcome = grade();
    EXPECT_EQ(outcome.status, 3);
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, HasSubstr("the build failed"));
  }
}

TEST_F(SetUpScript, PrintsTheCommandForWhatItCannotInstall) {
  workspace.environment["CXX"] = "false";
  const Outcome outcome = grade();
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err, HasSubstr("apt-get install --no-install-recommends g++ libspdlog-dev"));
}

TEST(CondaRecipe, NamesEveryPackageThatSetUpInstallsForTheProduct) {
  const std::string recipe = read_file(source_dir() / "packaging/conda/recipe.yaml");
  const std::string table = read_file(source_dir() / "scripts/lib/packages.sh");
  int rows = 0;
  for (const std::string_view row : split_lines(table)) {
    if (!row.starts_with("product |")) continue;
    ++rows;
    const std::string_view package = trim(row.substr(row.rfind('|') + 1));
    if (package.empty()) continue;
    const std::string name(package.substr(0, package.find_first_of("=> ")));
    EXPECT_THAT(recipe, testing::ContainsRegex("- " + name + "[ \n]"));
  }
  EXPECT_GT(rows, 0);
}

}  // namespace
}  // namespace warpgrade::test
