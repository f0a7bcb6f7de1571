#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "report/feedback.h"
#include "report/folder.h"
#include "report/github.h"
#include "report/grades_csv.h"
#include "report/gradescope.h"
#include "report/html.h"
#include "report/junit.h"
#include "report/sample_class.h"

namespace warpgrade::report {
namespace {

using namespace test;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

std::vector<std::string> reports_for_students(const model::Result& result) {
  return {feedback_text(result, result.submissions[0]), junit_xml(result),
          github_annotations(result), github_summary(result),
          gradescope_json(result.submissions[0])};
}

TEST(GradesCsv, HasARowForEachStudentAndNoScoreForTheUngraded) {
  EXPECT_EQ(
      grades_csv(class_of({student("Один, Студент", 7.5, "11"), ungraded_student("b")})),
      "\xEF\xBB\xBFid,name,email,student_id,status,score,max_score,percent,faults,notes,small\r\n"
      "\"Один, Студент\",\"Один, Студент\",,11,graded,7.5,100,7.5,shared-race,,7.5\r\n"
      "b,b,,,ungraded,,100,,,the disk is full,\r\n");
}

TEST(GradesCsv, NoCellIsAFormula) {
  const std::string csv = grades_csv(
      class_of({student("=1", 0), student("+1", 0), student("\t-1", 0), student("a;@b", 0)}));
  for (const char* cell : {"\n'=1,", "\n'+1,", "'-1,", "\na;'@b,"})
    EXPECT_THAT(csv, HasSubstr(cell));
}

TEST(Junit, KeepsFailuresAndOurOwnErrorsApart) {
  const std::string xml =
      junit_xml(class_of({student("a", 100), student("b", 50), ungraded_student("c")}));
  EXPECT_THAT(xml, HasSubstr(R"(<testsuites name="histogram" tests="3" failures="1" errors="1")"));
  EXPECT_THAT(xml, HasSubstr(R"(<testcase classname="a" name="small"/>)"));
  EXPECT_THAT(xml,
              HasSubstr(R"(<failure message="50 of 100 points">lab.cu:3: error: 100% a race)"));
  EXPECT_THAT(xml, HasSubstr(R"(<error message="the disk is full">)"));
}

TEST(Github, AnnotatesTheLineInTheRepository) {
  EXPECT_EQ(github_annotations(class_of({student("a", 50)}), "week 7, part:1"),
            "::error file=week 7%2C part%3A1/lab.cu,line=3,title=shared-race::100%25 a race"
            "%0A  lab.cu:2: written here%0A  hint: Add a barrier.\n"
            "::notice title=histogram::50 / 100\n");
}

TEST(Github, AClassHasATableAndNamesTheUngraded) {
  const model::Result result = class_of({student("a|b", 50), ungraded_student("c")});
  EXPECT_THAT(github_summary(result), HasSubstr("| a\\|b | 50 / 100 | shared-race |\n"));
  EXPECT_THAT(github_annotations(result), StartsWith("::warning title=c is ungraded::the disk"));
}

TEST(Github, TheSummaryStaysWithinItsLimit) {
  const std::string summary = github_summary(class_of({1000, student(std::string(500, '*'), 100)}));
  EXPECT_LT(summary.size(), 1 << 20);
  EXPECT_THAT(summary, HasSubstr("The rest is in results.json"));
}

TEST(Github, CommandsAreBrokenAndCodeIsNot) {
  EXPECT_EQ(without_workflow_commands("::a::b\n \t::c\nstd::min ##[d]"),
            ": :a::b\n \t: :c\nstd::min # #[d]");
}

TEST(Gradescope, GivesPointsTextAndALeaderboard) {
  model::Submission submission = student("a", 50);
  submission.speed = {{{.name = "big", .verdict = model::Verdict::passed}, 0.002}};
  const auto json = nlohmann::json::parse(gradescope_json(submission));
  EXPECT_EQ(json.at("score"), 50);
  EXPECT_EQ(json.at("output_format"), "text");
  EXPECT_EQ(json.at("tests").at(0).at("status"), "failed");
  EXPECT_EQ(json.at("tests").at(0).at("max_score"), 100);
  EXPECT_EQ(json.at("leaderboard").at(0).at("value"), 2);
}

TEST(Gradescope, UngradedIsNoZero) {
  const auto json = nlohmann::json::parse(gradescope_json(ungraded_student("a")));
  EXPECT_FALSE(json.contains("score") || json.contains("tests"));
  EXPECT_THAT(json.at("output").get<std::string>(), HasSubstr("the disk is full"));
}

TEST(EveryReport, WithholdsSecretsFromStudents) {
  const model::Submission full = student_with_a_secret_test();
  for (const model::Submission& submission : {full, model::withhold_secrets(full)}) {
    for (const std::string& text : reports_for_students(class_of({submission}))) {
      EXPECT_THAT(text, Not(HasSubstr(kSecretValue)));
      EXPECT_THAT(text, HasSubstr("wrong-answer"));
    }
  }
  EXPECT_THAT(html_report(class_of({full})), HasSubstr(kSecretValue));
}

TEST(EveryReport, KeepsHostileTextAsText) {
  const model::Result result = class_of({hostile_student()});
  std::vector<std::string> reports = reports_for_students(result);
  reports.insert(reports.end(), {grades_csv(result), html_report(result)});
  for (const std::string& text : reports) {
    EXPECT_TRUE(is_utf8(text)) << text;
    EXPECT_EQ(text.find_first_of(std::string("\x1b\0", 2)), std::string::npos) << text;
  }
  for (const std::string& markup :
       {junit_xml(result), github_summary(result), html_report(result)}) {
    EXPECT_THAT(markup, Not(HasSubstr("<img")));
  }
  for (const std::string& logged :
       {github_annotations(result), feedback_text(result, result.submissions[0])}) {
    EXPECT_THAT(logged, Not(HasSubstr("\n::error::forged")));
    EXPECT_THAT(logged, Not(HasSubstr("##[")));
  }
}

TEST(Folder, EachStudentGetsASafeFileOfTheirOwn) {
  const model::Result result = class_of({student("../up", 1), student("a/b", 1), student("A_B", 1),
                                         student("", 1), student("Имя", 1)});
  EXPECT_THAT(file_stems(result),
              ElementsAre("_.._up", testing::StartsWith("a_b~"), "A_B", "_", "Имя"));
  EXPECT_THAT(file_stems(class_of({student("Ann", 1), student("ann", 1), student("ann_2", 1)})),
              ElementsAre("Ann", testing::StartsWith("ann~"), "ann_2"));
  const TempDir folder;
  write_report_folder(result, folder.path());
  EXPECT_THAT(read_file(folder.path() / "feedback/Имя.txt"), HasSubstr("100% a race"));
}

}  // namespace
}  // namespace warpgrade::report
