#include <chrono>
#include <csignal>
#include <thread>

#include "e2e_class/class_fixture.h"

namespace warpgrade::test {
namespace {

using Class = ClassTest;

TEST_F(Class, OneJobManyAndShardsAgree) {
  const Scores right = make_class(4);
  const Outcome one = grade_class({"--jobs", "1", "--out", "one"});
  EXPECT_EQ(one.status, 0) << one;
  EXPECT_EQ(scores_in(one), right);

  grade_class({"--jobs", "4", "--no-cache", "--out", "many"});
  EXPECT_EQ(read("many/grades.csv"), read("one/grades.csv"));

  grade_class({"--shard", "1/2", "--out", "first"});
  const Outcome early = grade({"merge", "first"});
  EXPECT_EQ(early.status, 2);
  EXPECT_THAT(early.err, HasSubstr("missing shard 2/2"));
  grade_class({"--shard", "2/2", "--out", "second"});
  EXPECT_EQ(grade({"merge", "second/results.json", "first", "--out", "merged"}).status, 0);
  EXPECT_EQ(read("merged/grades.csv"), read("one/grades.csv"));

  EXPECT_EQ(grade({"report", "one", "--out", "again", "--fail-under", "50"}).status, 1);
  EXPECT_EQ(read("again/index.html"), read("one/index.html"));
  EXPECT_THAT(grade({"report", "one", "--student", "student-03"}).out, HasSubstr("timeout"));
}

TEST_F(Class, AKilledRunResumes) {
  using namespace std::chrono_literals;
  const Scores right = make_class(4);
  const TempDir streams;
  const pid_t victim = start(class_command({"--jobs", "1", "--out", "out"}), streams.path());
  const auto has_stored = [&] {
    std::error_code absent;
    return std::ranges::any_of(
        fs::directory_iterator(path() / "out/.warpgrade/evidence", absent),
        [](const fs::directory_entry& entry) { return entry.path().extension() == ".json"; });
  };
  for (auto waited = 0ms; !has_stored() && waited < 5min; waited += 20ms) {
    std::this_thread::sleep_for(20ms);
  }
  ::kill(victim, SIGKILL);
  ASSERT_EQ(wait_for(victim), 128 + SIGKILL);

  const Outcome resumed = grade_class({"--out", "out"});
  EXPECT_EQ(scores_in(resumed), right);
  EXPECT_THAT(resumed.err, ::testing::ContainsRegex("stored runs for [123]"));
}

TEST_F(Class, OnlyALateSubmissionRunsAndNewPointsRunNothing) {
  make_class(2);
  fs::rename(path() / "class/student-02.cu", path() / "late.cu");
  grade_class();
  fs::rename(path() / "late.cu", path() / "class/student-02.cu");
  EXPECT_THAT(grade_class().err, HasSubstr("stored runs for 1"));

  std::string spec = read("labs/doubling/lab.yaml");
  write("labs/doubling/lab.yaml", spec.replace(spec.find("points: 40"), 10, "points: 15"));
  const Outcome rescored = grade_class();
  EXPECT_THAT(rescored.err, HasSubstr("stored runs for 2"));
  EXPECT_EQ(scores_in(rescored), (Scores{{"student-01", 75}, {"student-02", 15}}));
}

TEST_F(Class, FromAMoodleDownloadToItsWorksheet) {
  make_class(2);
  const std::string right = read("class/student-01.cu");
  write("download/Студент Один_1_assignsubmission_file/LAB.CU", right);
  write("download/Student Two_2_assignsubmission_file/report.pdf", "%PDF");
  write("download/Student Three_3_assignsubmission_file/a.cu", right);
  write("download/Student Three_3_assignsubmission_file/b.cu", read("class/student-02.cu"));
  ASSERT_EQ(run({"tar", "czf", "download.tgz", "download"}).status, 0);
  const std::string header = "Identifier,Grade,Maximum Grade\n";
  write("sheet.csv", header + "Participant 1,,5\nParticipant 2,,5\nParticipant 3,,5\n");

  const Outcome outcome = grade_json(
      {"doubling", "--class", "download.tgz", "--out", "out", "--gradebook", "sheet.csv"});
  EXPECT_EQ(outcome.status, 3) << outcome;
  EXPECT_EQ(scores_in(outcome),
            (Scores{{"Студент Один", 100}, {"Student Two", 0}, {"Student Three", -1}}));
  EXPECT_EQ(read("out/gradebook.csv"),
            header + "Participant 1,5,5\nParticipant 2,0,5\nParticipant 3,,5\n");
  EXPECT_THAT(read("out/feedback/Student Two.txt"), HasSubstr("no source file was handed in"));
  EXPECT_THAT(read("out/grades.csv"), HasSubstr("a.cu and b.cu could each be the program"));
  EXPECT_THAT(outcome.err, HasSubstr("Commonest faults: no source (1)"));
  EXPECT_THAT(outcome.err, ::testing::EndsWith("left alone, as ungraded: 'Participant 3'\n"));

  fs::remove_all(path() / "download/Student Two_2_assignsubmission_file");
  const Outcome again = grade({"doubling", "--class", "download", "--out", "out"});
  EXPECT_THAT(again.err, HasSubstr("out keeps 1 student from earlier: Student Two"));
  EXPECT_THAT(again.err, HasSubstr("gradebook.csv is from an earlier grading"));
}

TEST_F(Class, NobodysFileIsLost) {
  for (const char* id : {"ann", "bob"}) write(std::string("class/") + id + ".pdf", "");
  const std::string sheet = "Identifier,Full name,Grade,Maximum Grade\nParticipant 1,ann,,5\n";
  const std::map<std::string, std::string> theirs{
      {"grades.csv", sheet}, {"summary.md", "notes"}, {"main.cu", "int main() {}"}};
  for (const auto& [name, text] : theirs) write(name, text);
  EXPECT_EQ(grade_class({"--out", ".", "--gradebook", "grades.csv", "--shard", "1/2"}).status, 0);
  write("feedback/ann.txt", "edited");
  EXPECT_EQ(scores_in(grade_class({"--out", ".", "--shard", "2/2"})), (Scores{{"bob", 0}}));
  const std::string results = read("results.json");
  EXPECT_EQ(Json::parse(results).at("submissions").size(), 2);

  for (const Words& refused :
       std::vector<Words>{{"doubling", "main.cu", "--json", "main.cu"},
                          {"doubling", "main.cu", "--junit", "summary.md"},
                          {"doubling", "main.cu", "--json", "same", "--gradescope", "./same"},
                          {"doubling", "main.cu", "--out", "."},
                          {"doubling", "main.cu", "--json", "results.json"},
                          {"doubling", "--class", "class", "--case", "small", "--out", "."},
                          {"doubling", "--class", "class", "--case", "small", "--out", "x",
                           "--gradebook", "grades.csv"},
                          {"report", ".", "--student", "ann", "--out", "."},
                          {"report", ".", "--student", "ann", "--json", "results.json"}}) {
    const Outcome outcome = grade(refused);
    EXPECT_EQ(outcome.status, 2) << outcome;
  }
  for (const auto& [name, text] : theirs) EXPECT_EQ(read(name), text);
  EXPECT_EQ(read("feedback/ann.txt"), "edited");
  EXPECT_EQ(read("results.json"), results);

  EXPECT_EQ(grade({"report", ".", "--json", "/dev/full", "--junit", "j.xml", "--out", "o"}).status,
            3);
  EXPECT_EQ(read("j.xml"), read("o/junit.xml"));
  EXPECT_EQ(fs::status(path() / "o").permissions(), fs::perms::owner_all);
}

TEST_F(Class, AWorkFolderThatCannotBeMadeGradesNobody) {
  make_class(1);
  write("out/.warpgrade", "a file in the folder's place");
  const Outcome outcome = grade_class({"--out", "out"});
  EXPECT_EQ(outcome.status, 3) << outcome;
  EXPECT_THAT(outcome.err, HasSubstr("out/.warpgrade"));
}

TEST_F(Class, HangsOnThreeCheapCasesTakeNothingFromACostlyOne) {
  write("labs/mixed/lab.yaml",
        "version: 1\nrun: self-check\nkernel_work: none\nlimits: {instructions: 100000}\ncases:\n"
        "- {name: a}\n- {name: b}\n- {name: c}\n"
        "- {name: costly, points: 7, args: [x], limits: {instructions: 200000}}\n");
  write("class/ann.cu",
        "__global__ void k(int step) { for (volatile int i = 0; i < 10000; i += step) {} }\n"
        "int main(int argc, char** argv) {\n"
        "  k<<<1, 1>>>(*argv[argc - 1] == 'x');\n  return cudaDeviceSynchronize();\n}\n");
  EXPECT_EQ(scores_in(grade_json({"mixed", "--class", "class"})), (Scores{{"ann", 7}}));
}

TEST_F(Class, GetsAPrivateSeedThatShardsShare) {
  for (const char* id : {"ann", "bob"}) write(std::string("class/") + id + ".pdf", "");
  const auto graded = [&](Words more) {
    more.insert(more.begin(), {"histogram", "--class", "class"});
    return grade_json(more).json();
  };
  const Json first = graded({"--out", "out"});
  for (const Json& test : first.at("submissions").at(0).at("tests")) {
    EXPECT_THAT(test.at("note").get<std::string>(), ::testing::Not(HasSubstr("secret seed")));
  }
  EXPECT_EQ(fs::status(path() / "out/.warpgrade/seed").permissions(), fs::perms(0600));
  const auto digest = [&](const Words& more) { return graded(more).at("lab_digest"); };
  EXPECT_EQ(digest({"--out", "out", "--shard", "1/2"}), first.at("lab_digest"));
  EXPECT_EQ(digest({"--secret-seed", "out/.warpgrade/seed"}), first.at("lab_digest"));
  EXPECT_NE(digest({"--out", "other"}), first.at("lab_digest"));
  EXPECT_EQ(digest({"--shard", "1/2"}), digest({"--shard", "2/2", "--out", "elsewhere"}));
  for (const std::string i : {"1", "2"})
    grade({"histogram", "--class", "class", "--backend", "cpu", "--shard", i + "/2", "--json",
           i + ".json"});
  EXPECT_EQ(fs::status(path() / "1.json").permissions(), fs::perms(0600));
  const Json merged = grade({"merge", "1.json", "2.json", "--out", "all", "--json", "-"}).json();
  EXPECT_EQ(digest({"--out", "all"}), merged.at("lab_digest"));

  environment["WARPGRADE_SANDBOX"] = "none";
  EXPECT_EQ(grade({"histogram", "class/ann.pdf", "--secret-seed", "out/.warpgrade/seed"}).status,
            2);
}

TEST_F(Class, RefusesToRunUnconfinedUnlessTold) {
  write("class/student-01.pdf", "");
  environment["WARPGRADE_SANDBOX"] = "none";
  const Outcome refused = grade_class();
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("--no-sandbox"));
  EXPECT_EQ(grade_class({"--no-sandbox"}).status, 0);
}

TEST_F(Class, BadOptionsStopItBeforeAnyGrading) {
  make_class(1);
  write("other.csv", "a,b\n");
  for (const Words& options : std::vector<Words>{{"--shard", "3/2"},
                                                 {"--gres", "gpu:1"},
                                                 {"--gradebook", "other.csv"},
                                                 {"--gradebook", "other.csv", "--out", "out"},
                                                 {"--out", "other.csv"},
                                                 {"--out", "class"},
                                                 {"--gradescope", "results.json"}}) {
    const Outcome outcome = grade_class(options);
    EXPECT_EQ(outcome.status, 2) << outcome;
    EXPECT_THAT(outcome.err, ::testing::Not(HasSubstr("went through")));
  }
}

}  // namespace
}  // namespace warpgrade::test
