#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/grade.h"

namespace warpgrade::test {
namespace {

using testing::HasSubstr;

/// Installs into one folder and uses the tree from another, so that every test shows it can move.
class InstalledTree : public testing::Test {
 protected:
  void SetUp() override {
    // Installing writes into the build folder.
    const FileLock lock(shared_cache() / "install.lock");
    const fs::path first = workspace.path() / "first";
    expect_success({CMAKE, "--install", grade_path().parent_path(), "--prefix", first});
    fs::rename(first, prefix);
  }

  std::string expect_success(const Words& command) const {
    const Outcome outcome = workspace.run(command);
    EXPECT_EQ(outcome.status, 0) << outcome;
    return outcome.out;
  }

  std::string completions(const std::string& line) const {
    return expect_success({"bash", "-c",
                           "source moved/share/bash-completion/completions/grade;"
                           "COMP_WORDS=(moved/bin/grade " +
                               line +
                               "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1));"
                               "_grade; echo \"${COMPREPLY[*]}\""});
  }

  void check_grading();
  void check_man_page_and_completion();
  void check_wb_for_build_tools();

  Workspace workspace;
  fs::path prefix = workspace.path() / "moved";
};

void InstalledTree::check_grading() {
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(prefix)) {
    EXPECT_FALSE(entry.is_symlink()) << entry.path();
  }
  fs::copy(prefix / "share/warpgrade/labs/histogram/solutions/private_bins.cu",
           workspace.path() / "lab7.cu");
  const Json result = Json::parse(
      expect_success({prefix / "bin/grade", "lab7", "lab7.cu", "--backend", "cpu", "--json", "-"}));
  EXPECT_EQ(result["submissions"][0]["score"], result["submissions"][0]["max_score"]);
}

void InstalledTree::check_man_page_and_completion() {
  const std::string page = read_file(prefix / "share/man/man1/grade.1");
  EXPECT_THAT(page, testing::StartsWith(".TH GRADE 1"));
  EXPECT_THAT(page, HasSubstr("grade doctor"));
  EXPECT_THAT(page, HasSubstr("\\-\\-backend"));

  EXPECT_EQ(completions("doc"), "doctor\n");
  EXPECT_EQ(completions("show lab7"), "lab7\n");
  EXPECT_EQ(completions("lab7 --back"), "--backend\n");
  EXPECT_EQ(completions("lab7 --backend ''"), "auto cpu gpu\n");
  EXPECT_EQ(completions("lab7 ''"), "\n") << "the shell then offers files";
}

void InstalledTree::check_wb_for_build_tools() {
  workspace.write("prog.cpp", "#include <wb.h>\nint main() { wbLog(TRACE, \"linked\"); }\n");
  workspace.write("CMakeLists.txt", R"(
    cmake_minimum_required(VERSION 3.22)
    project(Student CXX)
    find_package(Warpgrade 0.1 REQUIRED)
    add_executable(prog prog.cpp)
    target_link_libraries(prog PRIVATE Warpgrade::wb))");
  expect_success({CMAKE, "-B", "out", "-G", GENERATOR,
                  "-DCMAKE_CXX_COMPILER=" + std::string(COMPILER),
                  "-DCMAKE_PREFIX_PATH=" + prefix.string()});
  expect_success({CMAKE, "--build", "out"});
  EXPECT_THAT(expect_success({"out/prog"}), HasSubstr("linked"));

  if (workspace.run({"pkg-config", "--version"}).status != 0) GTEST_SKIP() << "no pkg-config";
  workspace.environment["PKG_CONFIG_PATH"] = prefix / "lib/pkgconfig";
  expect_success({"sh", "-c", "$0 prog.cpp $(pkg-config --cflags --libs wb) -o prog", COMPILER});
  EXPECT_THAT(expect_success({"./prog"}), HasSubstr("linked"));
}

// One test, since installing takes longer than any of its parts.
TEST_F(InstalledTree, StandsAloneGradesAndServesTheShellAndBuildTools) {
  check_grading();
  check_man_page_and_completion();
  check_wb_for_build_tools();
}

}  // namespace
}  // namespace warpgrade::test
