#include "term/decide.h"

#include <gmock/gmock.h>

#include "base/error.h"
#include "report/sample_class.h"
#include "term/adjustments.h"
#include "term/join.h"
#include "term/regrade.h"

namespace warpgrade::term {
namespace {

using namespace test;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

const std::string kHeader = "Student,Item,Value,Comment\n";

model::Result small_class() {
  model::Result result = class_of(
      {student("Ann Lee", 50, "1"), student("Bo Wu", 100, "2"), ungraded_student("Cy", "3")});
  result.submissions[2].tests = {
      {{.name = "small", .verdict = model::Verdict::ungraded, .max_score = 100}}};
  for (model::Submission& one : result.submissions) {
    one.rules = {{{.name = "tiled", .unmeasured_points = 10}}};
    one.unmeasured_points = 10;
  }
  return result;
}

std::vector<std::string> grades_by(model::Result& result, const std::string& file) {
  result.adjustments = read_adjustments(file, "a.csv");
  decide(result, "a.csv");
  std::vector<std::string> grades(result.submissions.size());
  std::ranges::transform(result.submissions, grades.begin(), model::describe_score);
  return grades;
}

std::string refusal_of(const std::string& rows, model::Result result = small_class()) try {
  grades_by(result, kHeader + rows);
  return "accepted";
} catch (const UsageError& error) {
  return error.what();
}

TEST(Adjustments, OverrideAnyItemAndAreUndoneWithTheirRows) {
  model::Result result = small_class();
  EXPECT_THAT(
      grades_by(
          result,
          kHeader + "\"lee, ann\",small,75%,why\n2,rule: tiled,5,\nCy,small,20,\nCy,,,see me\n"),
      ElementsAre("75 / 100", "105 / 110", "20 / 100"));
  EXPECT_THAT(result.submissions[0].changes, ElementsAre(model::Change{"small", 50, 75, "why"}));
  EXPECT_THAT(grades_by(result, kHeader + "*,small,90,\nBo Wu,small,80,\nCy,total,1,\n"),
              ElementsAre("90 / 100", "80 / 100", "1 / 100"));
  grades_by(result, "");
  EXPECT_EQ(result, small_class());
}

TEST(Adjustments, AreReadAsSpreadsheetsSaveThem) {
  for (const std::string& file :
       {kHeader + "Ann Lee,total,\"7,5\",\"a;\nb\"\r\n,,,\n",
        "\xEF\xBB\xBF" + kHeader + " ann\u00a0lee , Total ,7.50",
        std::string("Lab 7, marks, final\nsep=;\nvalue;student;item\n7,5 %;1;total\n")}) {
    model::Result result = small_class();
    EXPECT_EQ(grades_by(result, file)[0], "7.5 / 100") << file;
  }
}

TEST(Adjustments, ABadRowIsAnErrorWithItsLine) {
  for (const auto& [rows, cause] : std::map<std::string, std::string>{
           {"Ann Lee,,,\"a\nb\"\nAnn Lea,total,1,",
            "a.csv:4: no student matches 'Ann Lea'; did you mean 'Ann Lee'?"},
           {"Cy,smal,1,", "a.csv:2: the lab has no item 'smal'; did you mean 'small'?"},
           {"Cy,total,101,", "a.csv:2: '101' is more than the 100 points"},
           {"Cy,total,+5,", "looks like a change"},
           {"Cy,total,1.2.3,", "neither points nor"},
           {"Cy,total,7,5", "'7,5' may be one number"},
           {"Cy,total,7,5,why", "more cells than the header"},
           {"Cy,,7,", "needs an item"},
           {",total,7,", "names no student"},
           {"Cy,due,3/4/2026,", "day or its month first"},
           {"Cy,total,1,\n3,total,2,", "a.csv:3: line 2 gives another value"}}) {
    EXPECT_THAT(refusal_of(rows), HasSubstr(cause));
  }
  model::Result twins =
      class_of({student("A B_1", 0, "1"), student("A B_2", 0, "2"), student("Red", 0, "3")});
  twins.submissions[0].name = twins.submissions[1].name = "A B";
  twins.submissions[2].hand_in = {.members = {{"C"}, {"D"}}};
  EXPECT_THAT(refusal_of("A B,total,1,", twins),
              HasSubstr("a.csv:2: 'A B' matches 'A B_1' and 'A B_2'"));
  EXPECT_EQ(refusal_of("Ann Lee,total,1,", class_of({student("leeann", 0)})), "accepted");
  EXPECT_THAT(refusal_of("C,total,1,", twins), HasSubstr("one member of a group"));
  EXPECT_EQ(refusal_of("A B_2,total,1,\nRed,total,1,", twins), "accepted");
}

TEST(ManualItems, LeaveATotalPendingUntilMarked) {
  model::Result result = small_class();
  result.manual = {{"report", "", 20}};
  EXPECT_THAT(
      grades_by(result, kHeader + "Ann Lee,report,0,\nBo Wu,report,,not read yet\nCy,report,20,\n"),
      ElementsAre("50 / 120", "pending", "ungraded"));
  EXPECT_THAT(grades_by(result, kHeader + "Bo Wu,total,50%,\n"),
              ElementsAre("pending", "60 / 120", "ungraded"));
}

TEST(Deadline, TakesAShareForEachDayBegunAfterTheGrace) {
  const auto grade = [](const model::HandIn& hand_in, const std::string& rows = "") {
    model::Result result = class_of({student("a", 90)});
    result.deadline = {"2026-03-01 23:59 +03:00", "Europe/Moscow", 900, 0.1, 0.5};
    result.submissions[0].hand_in = hand_in;
    grades_by(result, kHeader + rows);
    return result.submissions[0].score;
  };
  EXPECT_EQ(grade({.time = "2026-03-02 00:14:59"}), 90);
  EXPECT_EQ(grade({.time = "2026-03-01T21:15:00Z"}), 80);
  EXPECT_EQ(grade({.time = "2026-03-03 00:00"}), 70);
  EXPECT_EQ(grade({.time = "2026-04-03 00:00"}), 40);
  EXPECT_EQ(grade({.time = "2026-03-03 00:00"}, "a,due,2026-03-02 12:00,"), 80);
  EXPECT_EQ(grade({.time = "2026-03-03 00:00", .extended_to = "4 March 2026, 9:00 AM"}), 90);
  EXPECT_EQ(grade({.time = "2026-03-03 00:00"}, "a,total,85,"), 85);
  EXPECT_EQ(grade({.time = "unreadable"}), 90);
  EXPECT_EQ(grade({.marked_late = true}), 90);
  EXPECT_EQ(grade({.marked_late = true}, "a,submitted,2026-03-02 10:00,"), 80);
}

TEST(Regrade, SaysWhoMovedAndWhy) {
  const model::Result before = small_class();
  model::Result after =
      class_of({student("Ann Lee", 100), student("Bo Wu", 100), student("Di", 1)});
  after.submissions[0].rules = after.submissions[1].rules = before.submissions[0].rules;
  after.lab_digest = "other";
  grades_by(after, kHeader + "Bo Wu,total,0,copied\n");
  using model::Move;
  EXPECT_THAT(moves_between(before, after),
              ElementsAre(Move{1, "Ann Lee", "50 / 100", "100 / 100",
                               "the lab changed (small 50/100 -> 100/100)"},
                          Move{1, "Bo Wu", "100 / 100", "0 / 100", "total: 100 -> 0 (copied)"},
                          Move{1, "Di", "none", "1 / 100", "a new submission"},
                          Move{1, "Cy", "ungraded", "none", "no longer in the class"}));
}

TEST(Term, NobodyGetsAZeroWhoMayBeInAGroup) {
  model::Submission pair = student("red", 50, "1");
  pair.hand_in = {.platform = "Canvas", .gradebook = "Canvas", .members = {{"Ann", "", "1"}}};
  const auto status_of_bo = [&] {
    return join_labs({{.weight = 1}, {.weight = 1}},
                     {class_of({student("Ann", 1), student("Bo", 1)}), class_of({pair})})
        .students.at(1)
        .status;
  };
  EXPECT_EQ(status_of_bo(), model::Status::pending);
  pair.hand_in->group = "red";
  EXPECT_EQ(status_of_bo(), model::Status::graded);
  pair.hand_in = {.platform = "Moodle"};
  EXPECT_EQ(status_of_bo(), model::Status::pending);
}

TEST(Term, JoinsPeopleAndNeverMoodlesNumbers) {
  const auto moodle = [](const std::string& name, double score, const std::string& number,
                         std::vector<model::Person> members = {}) {
    model::Submission one = student(name, score, number);
    one.id += number;
    one.hand_in = {.platform = "Moodle", .members = std::move(members)};
    return one;
  };
  const model::Term term = join_labs(
      {{.weight = 1}, {.weight = 3}},
      {class_of({moodle("A", 100, "1"), moodle("B", 20, "2"), moodle("C", 40, "3", {{"C", "c1@x"}}),
                 moodle("C", 80, "4", {{"C", "c2@x"}}), moodle("D", 10, "5"), moodle("D", 10, "6"),
                 student("E", 100)}),
       class_of({moodle("Red", 60, "1", {{"B", "b@x"}, {"C", "c2@x"}}), moodle("A", 0, "2"),
                 moodle("D", 10, "7"), ungraded_student("E")})});
  std::vector<std::string> totals;
  totals.reserve(term.students.size());
  for (const model::TermStudent& one : term.students) {
    totals.push_back(
        one.id + ' ' +
        (one.status == model::Status::graded ? model::format_points(one.percent) : "pending"));
  }
  EXPECT_THAT(totals, ElementsAre("A 25", "B 50", "C3 10", "C4 65", "D5 pending", "D6 pending",
                                  "D7 pending", "E pending"));
}

}  // namespace
}  // namespace warpgrade::term
