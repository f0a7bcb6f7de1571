#include "e2e_class/class_fixture.h"

namespace warpgrade::test {
namespace {

/// These submit jobs, so they run only on the Slurm that was started for them.
class Slurm : public ClassTest {
 protected:
  void SetUp() override {
    if (std::getenv("WARPGRADE_TEST_SLURM") == nullptr) {
      GTEST_SKIP() << "no Slurm: as root, run eval \"$(.ci/start-slurm)\"";
    }
  }

  /// Puts an sbatch on the PATH that has Slurm cancel task 2 of each of the first `times` jobs.
  void lose_second_task(int times) {
    const fs::path script = write("bin/sbatch", R"(#!/bin/sh
PATH=${PATH#*:}
echo >>submitted
[ $(wc -l <submitted) -le $LOSSES ] || exec sbatch "$@"
job=$(sbatch --hold "$@") && scancel ${job}_2 || exit
scontrol release $job 2>/dev/null
echo $job
)");
    fs::permissions(script, fs::perms::owner_all);
    environment["PATH"] = script.parent_path().string() + ":" + std::getenv("PATH");
    environment["LOSSES"] = std::to_string(times);
  }
};

TEST_F(Slurm, ResubmitsALostTaskAndGivesTheRightScores) {
  const Scores right = make_class(4);
  lose_second_task(1);
  const Outcome outcome =
      grade_class({"--slurm", "--slurm-tasks", "2", "--gres", "widget:1", "--out", "it's 100%"});
  ASSERT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.err, HasSubstr("resubmitting lost Slurm tasks: 2\n"));
  EXPECT_EQ(scores_in(outcome), right);
}

TEST_F(Slurm, ATaskThatIsAlwaysLostLeavesItsStudentsUngraded) {
  write("class/a.pdf", "");
  write("class/b.pdf", "");
  lose_second_task(99);
  const Outcome outcome = grade_class({"--slurm", "--slurm-tasks", "2", "--out", "out"});
  EXPECT_EQ(outcome.status, 3) << outcome;
  EXPECT_EQ(scores_in(outcome), (Scores{{"a", 0}, {"b", -1}}));
}

/// Stands in for Slurm on a slow shared disk, at a site that passes on no environment.
TEST_F(ClassTest, SlurmResultsThatArriveLateCountAndShareTheSeed) {
  write("class/a.pdf", "");
  const std::map<std::string, std::string> tools{
      {"sbatch", R"(for script; do :; done; folder=${script%/*}; echo >>submitted
env -i SLURM_ARRAY_TASK_ID=1 /bin/sh "$script" >/dev/null 2>&1
mv "$folder/1.json" late; echo "$folder/1.json" >place; echo 7)"},
      {"squeue", R"sh(echo >>polled; [ -z "$SQUEUE_STATES" ] || exit 1
[ $(wc -l <polled) -lt 3 ] || mv late "$(cat place)"; echo '7_1|CD|None')sh"},
      {"scancel", ""}};
  for (const auto& [name, script] : tools) {
    fs::permissions(write("bin/" + name, "#!/bin/sh\n" + script), fs::perms::owner_all);
  }
  environment["PATH"] = (path() / "bin").string() + ":" + std::getenv("PATH");
  environment["SQUEUE_STATES"] = "PD";
  environment["WARPGRADE_SECRET_SEED"] = write("seed", "spring");
  const Outcome outcome = grade_json({"histogram", "--class", "class", "--slurm"});
  ASSERT_EQ(outcome.status, 0) << outcome;
  EXPECT_EQ(read("submitted"), "\n");
  EXPECT_EQ(outcome.json().at("lab_digest"),
            grade_json({"histogram", "--class", "class"}).json().at("lab_digest"));
}

TEST_F(Slurm, RefusedOptionsAreNotTriedAgain) {
  write("class/a.pdf", "");
  const Outcome by_slurm = grade_class({"--slurm", "--sbatch", "partition=absent", "--out", "out"});
  EXPECT_EQ(by_slurm.status, 2);
  EXPECT_THAT(by_slurm.err, HasSubstr("Slurm refused the job"));
  const Outcome by_task = grade_class({"--slurm", "--case", "absent", "--out", "out"});
  EXPECT_EQ(by_task.status, 2);
  EXPECT_THAT(by_task.err, HasSubstr("absent"));
}

}  // namespace
}  // namespace warpgrade::test
