// What a student does with a handout, in an editor and in a notebook.

#include <gmock/gmock.h>

#include "support/grade.h"

namespace warpgrade::test {
namespace {

using testing::HasSubstr;

class StudentKit : public testing::Test {
 protected:
  void SetUp() override {
    here.environment["PATH"] = grade_path().parent_path().string() + ":" + std::getenv("PATH");
    ASSERT_EQ(here.grade({"new", "add"}).status, 0);
  }

  Outcome in_handout(const std::string& command) const {
    return here.run({"bash", "-c", "cd kit && " + command});
  }

  std::string faulty_program() const {
    return here.read("labs/add/solutions/wrong_no_bounds_check.cu");
  }

  Workspace here;
};

TEST_F(StudentKit, TheEditorsTaskFindsTheLineAndTheNotebookGradesItsCell) {
  ASSERT_EQ(here.grade({"handout", "add", "--out", "kit"}).status, 0);
  here.write("kit/main.cu", faulty_program());
  const Json task = Json::parse(here.read("kit/.vscode/tasks.json")).at("tasks").at(0);
  const Outcome graded = in_handout(task.at("command"));
  EXPECT_EQ(graded.status, 1) << graded;
  EXPECT_THAT(graded.out, HasSubstr("grade explain out-of-bounds"));
  const std::string pattern = task.at("problemMatcher").at("pattern").at("regexp");
  EXPECT_THAT(here.run({"grep", "-P", pattern}, graded.out).out, testing::StartsWith("main.cu:"));
  EXPECT_EQ(in_handout("grade add .").status, 1) << "the notebook's starter is no second program";

  if (here.run({"jupyter-execute", "--version"}).status != 0) GTEST_SKIP() << "no Jupyter";
  Json notebook = Json::parse(here.read("kit/add.ipynb"));
  Json& cell = notebook.at("cells").back().at("source");
  EXPECT_THAT(cell.get<std::string>(), testing::StartsWith("%%grade add main.cu\n"));
  cell = "%%grade add main.cu\n" + faulty_program();
  here.write("kit/add.ipynb", notebook.dump());
  const Outcome executed = in_handout("jupyter-execute --inplace add.ipynb");
  ASSERT_EQ(executed.status, 0) << executed;
  EXPECT_THAT(Json::parse(here.read("kit/add.ipynb")).at("cells").back().at("outputs").dump(),
              HasSubstr("error[out-of-bounds]"));
  EXPECT_THAT(error_kinds(here.grade_json({"add", "kit/add.ipynb"}).submission()),
              testing::Contains("out-of-bounds"));
}

TEST_F(StudentKit, TheInstallerTakesThePackedChannelWhichHoldsNoLabs) {
  here.write("channel/linux-64/repodata.json", "{}");
  here.write("channel/linux-64/warpgrade-core-1-0.conda", "");
  here.write("channel/noarch/warpgrade-1-0.conda", "");
  const Outcome packed = here.grade({"handout", "add", "--out", "kit", "--from", "channel"});
  ASSERT_EQ(packed.status, 0) << packed;
  EXPECT_THAT(packed.out, HasSubstr("most Macs, since channel has no linux-aarch64 package"));
  EXPECT_TRUE(fs::exists(here.path() / "kit/.warpgrade/channel/linux-64/warpgrade-core-1-0.conda"));
  EXPECT_FALSE(fs::exists(here.path() / "kit/.warpgrade/channel/noarch"));

  const fs::path micromamba = here.write("bin/micromamba", R"(#!/bin/sh
echo "$@"; mkdir -p "$4/bin"; ln -s /bin/echo "$4/bin/grade")");
  fs::permissions(micromamba, fs::perms::owner_all);
  const auto install_on = [&](const std::string& machine) {
    const std::string uname = "#!/bin/sh\n[ -z \"$1\" ] && echo Linux || echo " + machine;
    fs::permissions(here.write("bin/uname", uname), fs::perms::owner_all);
    return in_handout(
        "HOME=$PWD/home XDG_DATA_HOME= PATH=$PWD/../bin:$PATH bash .warpgrade/install");
  };
  EXPECT_THAT(install_on("aarch64").err, HasSubstr("no package for this processor"));
  const Outcome installed = install_on("x86_64");
  EXPECT_EQ(installed.status, 0) << installed;
  EXPECT_THAT(installed.out,
              HasSubstr("/.warpgrade/channel --channel conda-forge warpgrade-core\ndoctor\n"));
  EXPECT_THAT(here.grade({"handout", "add", "--from", "labs"}).err, HasSubstr("labs is neither"));
}

}  // namespace
}  // namespace warpgrade::test
