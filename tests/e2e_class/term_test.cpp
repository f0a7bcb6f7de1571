#include "e2e_class/class_fixture.h"

namespace warpgrade::test {
namespace {

/// Three labs. The first has a deadline, the second a wrong expected answer, and the third a
/// report.
class Term : public ClassTest {
 protected:
  Term() {
    const std::map<std::string, std::string> extras{
        {"first",
         "deadline: {due: 2026-03-01 23:59, zone: Europe/Berlin, grace: 15min, per_day: 10%}\n"},
        {"second", ""},
        {"third", "manual: [{name: report, points: 25}]\n"}};
    for (const auto& [lab, extra] : extras) {
      fs::copy(path() / "labs/doubling", path() / "labs" / lab, fs::copy_options::recursive);
      write("labs/" + lab + "/lab.yaml", read("labs/doubling/lab.yaml") + extra);
    }
    fs::copy(path() / "labs/second/datasets/large/input.raw",
             path() / "labs/second/expected/large/output.raw",
             fs::copy_options::overwrite_existing);
  }

  std::string program(const std::string& fault) const {
    return "#define NUMBER 0\n#define FAULT " + fault + '\n' +
           read_file(source_dir() / "benchmarks/class/student.cu");
  }

  Outcome grade_lab(const std::string& lab) const {
    const Outcome outcome =
        grade_json({lab, "--class", "in/" + lab, "--out", lab, "--gradebook", lab + ".csv"});
    EXPECT_EQ(outcome.status, 0) << outcome;
    return outcome;
  }

  void adjust(const std::string& lab, const std::string& rows) const {
    write(lab + "/adjustments.csv", "Student,Item,Value,Comment\n" + rows);
    const Outcome outcome = grade({"report", lab, "--out", lab, "--gradebook", lab + ".csv"});
    EXPECT_EQ(outcome.status, 0) << outcome;
  }

  std::string feedback_names(const std::string& lab) const {
    return run({"cmake", "-E", "tar", "tf", lab + "/feedback.zip"}).out;
  }

  Outcome grade_term() const {
    return grade({"term", "first", "second", "third", "--out", "term", "--weight", "first=25",
                  "--weight", "second=25", "--weight", "third=50"});
  }

  /// Ann and Bo are right but late, and Cy's program is partly right.
  void run_the_term(const std::string& late_rows) {
    for (const char* lab : {"first", "second", "third"}) grade_lab(lab);
    adjust("first", late_rows + "Bo Wu,due,2026-03-04,ill\n");
    EXPECT_THAT(read("first/grades.csv"), HasSubstr("late: 100 -> 80 (2 days late)"));

    adjust("second", "Cy Ray,total,70%,on appeal\n");
    fs::copy(path() / "labs/doubling/expected/large/output.raw",
             path() / "labs/second/expected/large/output.raw",
             fs::copy_options::overwrite_existing);
    EXPECT_THAT(
        grade_lab("second").err,
        HasSubstr("moved from 40 / 100 to 100 / 100: the lab changed (large 0/60 -> 60/60)"));
    EXPECT_THAT(read("second/regrades.csv"),
                HasSubstr("40 of 100,70 of 100,total: 40 -> 70 (on appeal)"));
    EXPECT_EQ(
        Json::parse(read("second/history/results-2.json")).at("submissions").at(0).at("score"), 40);

    adjust("third", "Ann Lee,report,25,\nBo Wu,report,0,left out\n");
    EXPECT_EQ(grade_term().status, 3);
    EXPECT_THAT(read("term/grades.csv"), HasSubstr(",40,70,,pending,,"));
    // The term applies a mark that no report has shown yet.
    write("third/adjustments.csv", read("third/adjustments.csv") + "Cy Ray,report,10,\n");
    const Outcome term = grade_term();
    EXPECT_EQ(term.status, 0) << term;
    for (const char* row : {"student_id,first,second,third,status,percent,notes",
                            ",80,100,125,graded,95,first: 2 days late", ",100,100,100,graded,90,",
                            ",40,70,50,graded,47.5,second: adjusted"}) {
      EXPECT_THAT(read("term/grades.csv"), HasSubstr(row));
    }
  }
};

TEST_F(Term, OfAMoodleClass) {
  int number = 10;
  for (const std::string lab : {"first", "second", "third"}) {
    std::string sheet =
        "Identifier,Full name,Grade,Maximum Grade,Last modified (submission),Last modified "
        "(grade),Feedback comments\n";
    for (const std::string name : {"Ann Lee", "Bo Wu", "Cy Ray"}) {
      const std::string folder =
          "in/" + lab + '/' + name + '_' + std::to_string(++number) + "_assignsubmission_file/";
      write(folder + "lab.cu", program(name == "Cy Ray" ? "one_warp" : "none"));
      if (name == "Ann Lee") write(folder + "report.pdf", "%PDF");
      sheet +=
          "Participant " + std::to_string(number) + ',' + name + ",,10.00,\"" +
          (name == "Cy Ray" ? "Monday, 2 March 2026, 12:10 AM" : "Tuesday, 3 March 2026, 9:00 AM") +
          "\",-,\n";
    }
    write(lab + ".csv", sheet);
  }
  run_the_term("");
  EXPECT_THAT(read("first/gradebook.csv"), HasSubstr("Participant 11,Ann Lee,8,10.00,"));
  EXPECT_THAT(read("first/gradebook.csv"), HasSubstr("Participant 12,Bo Wu,10,10.00,"));
  EXPECT_THAT(read("second/gradebook.csv"), HasSubstr("<p>total: 40 → 70 (on appeal)</p>"));
  EXPECT_THAT(read("third/gradebook.csv"), HasSubstr("Participant 19,Cy Ray,,10.00,"));
  EXPECT_THAT(feedback_names("first"), HasSubstr("Bo Wu_12_assignsubmission_file_feedback.html\n"));
  EXPECT_THAT(read("first/similarity.csv"), HasSubstr("identical\r\nAnn Lee,Bo Wu,100,yes"));
  const Json hand_in =
      Json::parse(read("third/results.json")).at("submissions").at(0).at("hand_in");
  EXPECT_EQ(read("third/" + hand_in.at("documents").at(0).at("link").get<std::string>()), "%PDF");

  // The worksheet's times last, and a row goes with its file.
  fs::remove(path() / "first/adjustments.csv");
  EXPECT_EQ(scores_in(grade_json({"first", "--class", "in/first", "--out", "first"})),
            (Scores{{"Ann Lee", 80}, {"Bo Wu", 80}, {"Cy Ray", 40}}));
  EXPECT_FALSE(fs::exists(path() / "first/gradebook.csv")) << "it has Bo's grade of before";
  EXPECT_THAT(read("first/earlier/gradebook.csv"), HasSubstr("Bo Wu,10,"));
  const std::string grades = read("first/grades.csv");
  write("first/adjustments.csv", "Student,Item,Value,Comment\nNobody,total,1,\n");
  const Outcome refused = grade({"report", "first", "--out", "first"});
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("first/adjustments.csv:2: no student matches 'Nobody'"));
  EXPECT_EQ(read("first/grades.csv"), grades);
}

TEST_F(Term, OfACanvasClass) {
  for (const std::string lab : {"first", "second", "third"}) {
    const std::string late = lab == "first" ? "_LATE" : "";
    write("in/" + lab + "/leeann" + late + "_101_901_lab.cu", program("none"));
    write("in/" + lab + "/wubo" + late + "_102_902_lab.cu", program("none"));
    write("in/" + lab + "/raycy_103_903_lab.cu", program("one_warp"));
    write(lab + ".csv",
          "Student,ID,Section,First (1),Second (2),Third (3)\nPoints Possible,,,10,10,10\n"
          "\"Lee, Ann\",101,A,,,\n\"Wu, Bo\",102,A,,,\n\"Ray, Cy\",103,A,,,\n");
  }
  run_the_term("Ann Lee,submitted,2026-03-03 09:00,\n");
  EXPECT_EQ(read("first/gradebook.csv"),
            "Student,ID,Section,First (1)\nPoints Possible,,,10\n\"Lee, Ann\",101,A,8\n\"Wu, "
            "Bo\",102,A,10\n\"Ray, Cy\",103,A,4\n");
  EXPECT_THAT(read("first/feedback/wubo.txt"), HasSubstr("Canvas marks this submission as late"));
  EXPECT_THAT(feedback_names("first"), HasSubstr("wubo_102_902_feedback.html\n"));
}

TEST_F(Term, AListingFromAReportIsGradedOrElseLeftUngraded) {
  std::string html = "<p>My program:</p><pre>";
  for (const char c : program("none"))
    html += c == '<' ? "&lt;" : c == '&' ? "&amp;" : std::string(1, c);
  write("class/A_1_assignsubmission_onlinetext/onlinetext.html", html + "</pre><p>It works.</p>");
  write("class/B_2_assignsubmission_onlinetext/onlinetext.html",
        "<p>__global__ void k() {<br>Page 2<br>}<br>int main() {}</p>");
  EXPECT_EQ(scores_in(grade_class()), (Scores{{"A", 100}, {"B", -1}}));
}

}  // namespace
}  // namespace warpgrade::test
