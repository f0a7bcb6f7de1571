#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "intake/archive_reader.h"
#include "report/feedback.h"
#include "report/folder.h"
#include "report/format.h"
#include "report/github.h"
#include "report/html.h"
#include "report/sample_class.h"
#include "report/terminal.h"

namespace warpgrade::report {
namespace {

using namespace test;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

std::string grades_csv(const model::Result& result) {
  return format_named("grades.csv").render(result);
}
std::string junit_xml(const model::Result& result) {
  return format_named("--junit").render(result);
}
std::string of_one(const char* option, const model::Submission& submission) {
  return format_named(option).render(class_of({submission}));
}
std::string gradescope_json(const model::Submission& submission) {
  return of_one("--gradescope", submission);
}

/// What is in feedback.zip, by name.
std::map<std::string, std::string> feedback_pages(const model::Result& result) {
  const TempDir folder;
  write_file(folder.path() / "zip", format_named("feedback.zip").render(result));
  std::map<std::string, std::string> pages;
  intake::ArchiveReader reader(folder.path() / "zip", "zip");
  while (const auto entry = reader.next()) pages[entry->name.path] = *reader.read(1 << 20);
  return pages;
}

std::vector<std::string> reports_for_students(const model::Result& result) {
  return {feedback_text(result, result.submissions[0]),
          junit_xml(result),
          github_annotations(result),
          github_summary(result),
          gradescope_json(result.submissions[0]),
          of_one("--prairielearn", result.submissions[0]),
          of_one("--autolab", result.submissions[0]),
          feedback_comment(result.submissions[0]),
          feedback_pages(result).begin()->second};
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
  EXPECT_THAT(xml, HasSubstr(R"(<testcase classname="a" name="small" />)"));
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
  EXPECT_FALSE(json.contains("score"));
  EXPECT_EQ(json.at("tests").at(0).at("score"), 0);
  EXPECT_EQ(json.at("tests").at(0).at("max_score"), 0);
  EXPECT_THAT(json.at("output").get<std::string>(), HasSubstr("the disk is full"));
}

TEST(PrairieLearn, GivesAShareAndCostsTheUngradedNoAttempt) {
  const auto json = nlohmann::json::parse(of_one("--prairielearn", student("a", 50)));
  EXPECT_EQ(json.at("score"), 0.5);
  EXPECT_EQ(json.at("tests").at(0).at("max_points"), 100);
  const auto ungraded = nlohmann::json::parse(of_one("--prairielearn", ungraded_student("a")));
  EXPECT_EQ(ungraded.at("gradable"), false);
  EXPECT_FALSE(ungraded.contains("score"));
}

TEST(Autolab, EndsWithTheScoreOrWithNone) {
  EXPECT_THAT(of_one("--autolab", student("a", 7.5)),
              ::testing::EndsWith("\n{\"scores\":{\"Autograder\":7.5}}\n"));
  EXPECT_THAT(of_one("--autolab", ungraded_student("a")), ::testing::EndsWith(":null}}\n"));
}

TEST(FeedbackZip, IsNamedForEachPlatformAndHoldsNobodyElsesWork) {
  model::Result result =
      class_of({student("Имя_Один", 50, "11"), student("Red", 50, "12"),
                student("team_1", 50, "101"), student("Team 2", 50, "13"), student("plain_1", 50)});
  result.submissions[0].hand_in = result.submissions[3].hand_in = {.platform = "Moodle"};
  result.submissions[1].hand_in = {
      .platform = "Moodle", .gradebook = "Moodle", .members = {{"A", "", "21"}, {"B", "", "22"}}};
  result.submissions[2].hand_in = {.platform = "Canvas", .attachment = "900"};
  result.adjustments = {{"plain_1", "total", "5", "plain_1 appealed"}};
  result.similar = {{"plain_1", "Red", 1, true, {{0, 1, 2}}}};
  std::vector<std::string> names;
  for (const auto& [name, page] : feedback_pages(result)) {
    names.push_back(name);
    EXPECT_EQ(page.find("plain_1") != std::string::npos, name == "plain_1.html") << name;
  }
  EXPECT_THAT(names, ElementsAre("Red_12_assignsubmission_file_feedback.html",
                                 "Team 2_13_assignsubmission_file_feedback.html", "plain_1.html",
                                 "team 1_101_900_feedback.html",
                                 "Имя Один_11_assignsubmission_file_feedback.html"));
}

TEST(FeedbackZip, HasNoParticipantsNumberThatMoodleWouldTakeForAGroups) {
  model::Result result = class_of({student("ann", 50)});
  model::HandIn& hand_in = result.submissions[0].hand_in.emplace(
      model::HandIn{.gradebook = "Moodle", .members = {{"Ann Lee", "", "21"}}});
  EXPECT_EQ(feedback_pages(result).begin()->first,
            "Ann Lee_21_assignsubmission_file_feedback.html");
  hand_in.may_be_in_group = true;
  EXPECT_EQ(feedback_pages(result).begin()->first, "ann.html");
}

TEST(EveryReport, ShowsTheMachinesScoreTheChangeTheReasonAndLateness) {
  model::Submission submission = student("a", 70);
  submission.machine = {model::Status::graded, 55, 100};
  submission.changes = {{"total", 55, 70, "on appeal"}};
  submission.lateness = {"then", "later", 2};
  for (const model::Result& result :
       {class_of({submission}), class_of({submission, student("b", 1)})}) {
    for (const std::string& text :
         {grades_csv(result), junit_xml(result), github_summary(result), html_report(result),
          terminal_class_report(result), feedback_text(result, submission),
          feedback_comment(submission), gradescope_json(submission),
          student_page(result, submission)}) {
      EXPECT_THAT(text, ::testing::AllOf(HasSubstr("55 / 100"), HasSubstr("on appeal"),
                                         HasSubstr("2 days late")));
    }
  }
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
