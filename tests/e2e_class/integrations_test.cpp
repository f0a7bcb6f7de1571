#include <yaml-cpp/yaml.h>

#include "e2e_class/class_fixture.h"

namespace warpgrade::test {
namespace {

using Integrations = ClassTest;

TEST_F(Integrations, OneSubmissionInGithubActions) {
  make_class(7);
  write("week7/lab.cu", read("class/student-07.cu"));
  environment["GITHUB_WORKSPACE"] = path();
  environment["GITHUB_STEP_SUMMARY"] = write("summary.md", "an earlier step\n");
  const Outcome outcome = grade(
      {"doubling", "week7", "--backend", "cpu", "--github", "--out", "out", "--fail-under", "50"});
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.out, HasSubstr("::error file=week7/lab.cu,line=11,title=out-of-bounds::"));
  EXPECT_THAT(read("summary.md"), ::testing::StartsWith("an earlier step\n## Doubling"));
  for (const char* file : {"results.json", "grades.csv", "index.html", "junit.xml", "summary.md",
                           "feedback/week7.txt", "gradescope/week7.json"}) {
    EXPECT_TRUE(fs::exists(path() / "out" / file)) << file;
  }
}

TEST(GithubWorkflows, FetchAPrivateCopyAndLeaveNoTokenForStudentsPrograms) {
  for (const auto& file : fs::directory_iterator(source_dir() / "integrations/github")) {
    SCOPED_TRACE(file.path());
    int fetches = 0;
    const YAML::Node workflow = YAML::LoadFile(file.path());
    for (const auto& job : workflow["jobs"]) {
      for (const YAML::Node& step : job.second["steps"]) {
        if (!step["uses"].as<std::string>("").starts_with("actions/checkout")) continue;
        EXPECT_FALSE(step["with"]["persist-credentials"].as<bool>(true));
        if (!step["with"]["repository"]) continue;
        ++fetches;
        EXPECT_THAT(step["with"]["token"].as<std::string>(""),
                    HasSubstr("secrets.WARPGRADE_TOKEN"));
      }
    }
    EXPECT_EQ(fetches, 1);
  }
}

TEST_F(Integrations, PrairieLearnAndAutolabGetAScoreOrElseNoZero) {
  make_class(2);
  environment["PATH"] = grade_path().parent_path().string() + ':' + std::getenv("PATH");
  environment["GRADE_JOB"] = path() / "job";
  write("job/student/lab.cu", read("class/student-02.cu"));
  fs::create_directory(path() / "job/tests");
  fs::copy(path() / "labs", path() / "job/tests/labs", fs::copy_options::recursive);
  for (const std::string lab : {"doubling", "absent"}) {
    write("job/tests/lab", lab + "\r\n");
    fs::remove_all(path() / "job/results");
    const Outcome outcome = run({source_dir() / "integrations/prairielearn/run"});
    const Json result = Json::parse(read("job/results/results.json"));
    EXPECT_EQ(result.value("score", -1.0), lab == "doubling" ? 0.4 : -1) << outcome;
    EXPECT_EQ(result.at("gradable"), lab == "doubling");

    if (!is_installed("make")) continue;
    write(lab + "/handin.cu", read("class/student-02.cu"));
    write(lab + "/Makefile", read_file(source_dir() / "integrations/autolab/autograde-Makefile"));
    run({"tar", "cf", lab + "/autograde.tar", "-C", "job/tests", "."});
    const Outcome made = run({"sh", "-c", "cd " + lab + " && make 2>&1"});
    EXPECT_THAT(made.out,
                ::testing::EndsWith(lab == "doubling" ? "\n{\"scores\":{\"Autograder\":40.0}}\n"
                                                      : "\n{\"scores\":{\"Autograder\":null}}\n"));
  }
}

TEST_F(Integrations, TheGradescopePackageGradesASubmission) {
  make_class(2);
  const Outcome packed = run({source_dir() / "integrations/gradescope/pack", "doubling", "a.zip"});
  ASSERT_EQ(packed.status, 0) << packed;
  EXPECT_EQ(fs::status(path() / "a.zip").permissions(), fs::perms(0600));
  EXPECT_EQ(run({source_dir() / "integrations/gradescope/pack", "doubling", "class/student-01.cu"})
                .status,
            2);
  fs::create_directories(path() / "autograder/source");
  ASSERT_EQ(run({"sh", "-c", "cd autograder/source && cmake -E tar xf ../../a.zip"}).status, 0);
  const Outcome configured = run({"cmake", "-S", "autograder/source/warpgrade", "-B", "configured",
                                  "-G", "Ninja", "-DWARPGRADE_TESTS=OFF"});
  EXPECT_EQ(configured.status, 0) << "the package lacks a part of the source\n" << configured;
  // In place of the build that setup.sh makes.
  fs::create_directory_symlink(grade_path().parent_path(),
                               path() / "autograder/source/warpgrade/build");
  const fs::path seed = path() / "autograder/source/course/seed";
  ASSERT_EQ(fs::file_size(seed), 64);
  write("autograder/submission/lab.cu",
        read("class/student-02.cu") +
            "#include <unistd.h>\nconst int pry = getuid() == 0 || fopen(" +
            Json(seed.string()).dump() + ", \"r\") ? (abort(), 0) : 0;\n");

  environment["AUTOGRADER"] = path() / "autograder";
  const Outcome outcome = run({"autograder/source/run_autograder"});
  ASSERT_EQ(outcome.status, 0) << outcome;
  EXPECT_EQ(Json::parse(read("autograder/results/results.json")).at("score"), 40);

  // As in a container that allows neither namespaces nor Landlock.
  environment["WARPGRADE_SANDBOX"] = "user";
  if (grade({"doctor"}).status != 0) return;
  fs::permissions(path(), fs::perms(0755));
  std::string script = read("autograder/source/run_autograder");
  const std::string_view better = "bubblewrap,landlock,";
  write("autograder/source/run_autograder", script.erase(script.find(better), better.size()));
  const Outcome as_other_user = run({"autograder/source/run_autograder"});
  EXPECT_EQ(Json::parse(read("autograder/results/results.json")).at("score"), 40) << as_other_user;
}

}  // namespace
}  // namespace warpgrade::test
