#include "report/gradebook.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "base/error.h"
#include "report/sample_class.h"

namespace warpgrade::report {
namespace {

using namespace test;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

/// The text is the gradebook with "{}" for each grade: first as downloaded, then as filled in.
template <class... Grade>
std::vector<std::string> expect_filled(std::string_view text, const model::Result& result,
                                       const ColumnChoice& choice, const Grade&... grades) {
  const std::string blank = fmt::format(fmt::runtime(text), (static_cast<void>(grades), "")...);
  const Gradebook::Filled filled = Gradebook(blank, "book.csv", choice).fill(result);
  EXPECT_EQ(filled.text, fmt::format(fmt::runtime(text), grades...));
  return filled.warnings;
}

constexpr std::string_view kWorksheet =
    "\xEF\xBB\xBFIdentifier,\"Full name\",\"Email address\",Status,Group,Grade,\"Maximum Grade\","
    "\"Grade can be changed\",\"Last modified (grade)\",\"Feedback comments\"\r\n"
    "\"Participant 11\",\"Student One\",one@example.org,Submitted,Red,{},20.00,Yes,-,\r\n"
    "\"Participant 12\",\"Student "
    "Two\",two@example.org,Submitted,Red,{},20.00,Yes,-,\"a\r\n\"\"b\"\", c\"\r\n"
    "\"Participant 13\",\"Student Two\",2@example.org,Submitted,Blue,{},20.00,Yes,-,=1+1\r\n"
    "\"Participant 14\",\"Student Four\",four@example.org,Submitted,Blue,7.00,20.00,No,-,\r\n"
    "\"Participant 15\",\"Student Five\",five@example.org,\"No submission\",,,20.00,Yes,-,";

constexpr std::string_view kCanvas =
    "Student,ID,SIS User ID,SIS Login ID,Section,Lab 70 (1),Lab 7: Bins (2),Current Score\n"
    ",,,,,Manual Posting,Manual Posting,\n"
    "    Points Possible,,,,,5.00,10.00,(read only)\n"
    "\"One, Student\",101,007,one,A,4.50,{},90\n"
    "\"Two, Student\",102,008,two@example.org,A,,{},\n"
    "\"Three, Student\",103,009,three,A,,EX,\n";

TEST(Moodle, ScalesGradesAndTouchesNothingElse) {
  const model::Result result =
      class_of({student("Student One", 55.5, "11"), ungraded_student("Student Two", "12"),
                student("Student Two", 0, "13"), student("Student Four", 100, "14"),
                student("Stranger", 100, "99")});
  EXPECT_THAT(
      expect_filled(kWorksheet, result, {}, "11.1", "", "0"),
      ElementsAre("left alone, as locked: 'Student Four'", "left alone, as ungraded: 'Student Two'",
                  "left alone, with no submission: 'Student Five'",
                  "not filled in, as no one row is theirs: 'Stranger'"));
}

TEST(Moodle, AGroupsNumberIsNoParticipants) {
  expect_filled(kWorksheet, class_of({student("Red", 50, "13"), student("Gone", 100, "15")}), {},
                "10", "10", "");
}

TEST(Moodle, WarnsOfANumberThatComesWithAnotherName) {
  EXPECT_THAT(
      expect_filled(kWorksheet, class_of({student("Stranger", 50, "11")}), {}, "10", "", ""),
      ::testing::Contains(
          "filled in by number, though the submission has another name: 'Student One'"));
}

TEST(Moodle, WarnsOfAGradeWithAFlaggedTiming) {
  model::Submission submission = student("Student One", 100, "11");
  submission.speed.emplace_back().flag = "faster than the card";
  EXPECT_THAT(expect_filled(kWorksheet, class_of({submission}), {}, "20", "", ""),
              ::testing::Contains(HasSubstr("flagged timing, which needs a look: 'Student One'")));
}

TEST(Moodle, PlainFoldersMatchByLoginOrAnUnmistakableName) {
  expect_filled(kWorksheet, class_of({student("one_student", 50), student("Student Two", 100)}), {},
                "10", "", "");
  expect_filled(kWorksheet, class_of({student("two", 50)}), {}, "", "10", "");
}

TEST(Moodle, ARowThatTwoSubmissionsClaimGoesToNeither) {
  const model::Result result =
      class_of({student("one", 50), student("Student One", 100), student("two", 100)});
  expect_filled(kWorksheet, result, {}, "", "20", "");
}

TEST(Moodle, FindsColumnsInAnotherLanguageAndKeepsDecimalCommas) {
  const model::Result result = class_of({student("Участник", 55.5, "11")});
  expect_filled(
      "Идентификатор,Статус,Оценка,Максимум,Изменено\n"
      "Участник11,Сдано,{},\"10,00\",-\nУчастник12,Сдано,\"3,00\",\"10,00\",-\n",
      result, {}, "\"5,55\"");
  expect_filled("Grades\n\nIdentifier;Grade;Maximum grade\nParticipant 11;{};10,00\n", result, {},
                "5,55");
}

TEST(Canvas, FindsTheLabsAssignmentAndLeavesTheExcused) {
  const model::Result result = class_of({student("onestudent", 100, "101"),
                                         student("twostudent", 25, "102"), student("x", 0, "103")});
  for (const ColumnChoice& choice :
       {ColumnChoice{"", {"histogram", "lab7"}}, {"2"}, {"lab 7: bins"}, {"Lab 7: Bins (2)"}}) {
    EXPECT_THAT(expect_filled(kCanvas, result, choice, "10", "2.5"),
                ElementsAre("left alone, as excused: 'Three, Student'"));
  }
}

TEST(Canvas, GradescopesNumbersAreTheInstitutions) {
  model::Submission submission = student("Someone", 50, "008");
  submission.email = "other@example.org";
  expect_filled(kCanvas, class_of({submission}), {"2"}, "", "5");
}

TEST(Canvas, ReadsATranslatedOrResavedFileAndWarnsOfNoMaximum) {
  const model::Result result = class_of({student("a", 50, "100")});
  expect_filled("Student,ID,Section,Lab (1)\nPuntos,,,8\nA,100.0,S,{}\n", result, {}, "4");
  EXPECT_THAT(expect_filled("Student,ID,Section,Lab (1)\nA,100,S,{}\n", result, {}, "50"),
              ElementsAre("not scaled, as the gradebook gives no maximum: 'A'"));
}

TEST(Gradebook, ErrorsNameTheirCause) {
  const auto fails_with = [](std::string_view text, const char* message) {
    EXPECT_THAT([&] { Gradebook(text, "book.csv", {}).fill(class_of({student("a", 1, "1")})); },
                ThrowsMessage<UsageError>(HasSubstr(message)));
  };
  fails_with(kCanvas, "--gradebook-column TITLE or ID:\n  Lab 70 (1)\n  Lab 7: Bins (2)");
  fails_with(kWorksheet, "no submission belongs to a student in book.csv");
  fails_with("a,b\n1,2\n", "neither a Moodle");
  fails_with("Identifier;Grade;Maximum Grade\nParticipant 1;;1,500\n", "may be in thousands");
  fails_with("Identifier,Grade,Maximum Grade\nP 1,,\nP 2,,5\n", "book.csv:2: the maximum grade ''");
  fails_with("", "neither a Moodle");
  fails_with("PK\3\4", "give the CSV file");
  fails_with("Identifier,Grade,Scale\nParticipant 1,,Pass\n", "grades on a scale");
  fails_with("Identifier,Grade,x\nParticipant 1,\"open,1\n", "book.csv:2: a quote is never closed");
  fails_with("Identifier,Grade,Maximum Grade\nParticipant 1,,ten\n", "book.csv:2: the maximum");
}

TEST(Sheet, ConvertsUtf16AndPadsAShortRow) {
  std::string wide = "\xFF\xFE";
  for (const char c : std::string("a\tb\tc\r\n1\r\n")) wide += {c, '\0'};
  Sheet sheet(wide, "book.csv");
  sheet.set(1, 2, "x");
  EXPECT_EQ(sheet.text(), std::string(kByteOrderMark) + "a\tb\tc\r\n1\t\tx\r\n");
}

}  // namespace
}  // namespace warpgrade::report
