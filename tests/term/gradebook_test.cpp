#include "gradebook/gradebook.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "base/error.h"
#include "report/sample_class.h"

namespace warpgrade::gradebook {
namespace {

using namespace test;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;

/// 2026-03-01 and 2026-03-02, at 00:00 UTC.
constexpr Times kTimes{1772323200, 1772409600};

Filled fill(std::string_view text, const model::Result& result, const ColumnChoice& choice = {},
            Ledger* earlier = nullptr) {
  Ledger fresh;
  return Gradebook::read(text, "book.csv", choice)
      .fill(result, earlier != nullptr ? *earlier : fresh, kTimes);
}

/// The text is the gradebook with "{}" for each grade: first as downloaded, then as filled in.
template <class... Grade>
std::vector<std::string> expect_filled(std::string_view text, const model::Result& result,
                                       const ColumnChoice& choice, const Grade&... grades) {
  const Filled filled =
      fill(fmt::format(fmt::runtime(text), (static_cast<void>(grades), "")...), result, choice);
  EXPECT_EQ(filled.text, fmt::format(fmt::runtime(text), grades...));
  return filled.warnings;
}

constexpr std::string_view kWorksheet =
    "\xEF\xBB\xBFIdentifier,Full name,Email address,Status,Group,Grade,Maximum Grade,"
    "Grade can be changed,Last modified (grade),Notes\r\n"
    "Participant 11,Student One,one@example.org,Submitted,Red,{},20.00,Yes,-,\r\n"
    "Participant 12,Student Two,two@example.org,Submitted,Red,{},20.00,Yes,-,\"a\r\n\"\"b\"\", "
    "c\"\r\n"
    "Participant 13,Student Two,2@example.org,Submitted,Blue,{},20.00,Yes,-,=1+1\r\n"
    "Participant 14,Student Four,four@example.org,Submitted,Blue,7.00,20.00,No,-,\r\n"
    "Participant 15,Student Five,five@example.org,No submission,,,20.00,Yes,-,\r\n";

constexpr std::string_view kCanvas =
    "Student,ID,SIS User ID,SIS Login ID,Section,Notes,Lab 70 (1),Lab 7: Bins (2),Override Score\n"
    ",,,,,,Manual Posting,Manual Posting,\n"
    "    Points Possible,,,,,,5.00,10.00,(read only)\n"
    "\"One, Student\",101,007,one,A,old,4.50,,90\n"
    "\"Two, Student\",102,008,two@example.org,A,,,,\n"
    "\"Three, Student\",103,009,three,A,,,EX,\n"
    "\"Four, Student\",104,010,four,A,,,,\n";

const std::string kCanvasHead =
    "Student,ID,SIS User ID,SIS Login ID,Section,Lab 7: Bins (2)\nPoints Possible,,,,,10.00\n";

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

TEST(Moodle, NumbersCountOnlyIfANameBearsThemOut) {
  const model::Submission other = student("Red Pandas", 50, "11");
  EXPECT_THROW(expect_filled(kWorksheet, class_of({other}), {}, "", "", ""), UsageError);
  expect_filled(kWorksheet, class_of({other, student("Student Two", 100, "12")}), {}, "10", "20",
                "");
  expect_filled(kWorksheet, class_of({student("Participant", 50, "11")}), {}, "10", "", "");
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
  EXPECT_EQ(
      fill("Grades, lab 7, all\n\nIdentifier;Grade;Maximum grade\nParticipant 11;;10,00\n", result)
          .text,
      "Identifier,Grade,Maximum grade\nParticipant 11,\"5,55\",\"10,00\"\n");
}

TEST(Moodle, GroupsWithLikeNamesStayApart) {
  const std::string_view sheet =
      "Identifier,Group,Grade,Maximum Grade\nParticipant 1,Team 1-12,{},100\n"
      "Participant 2,Team 11-2,{},100\nParticipant 3,Team A B,{},100\nParticipant 4,Team "
      "AB,{},100\n"
      "Participant 5,Team 3/4_x,{},100\n";
  expect_filled(sheet,
                class_of({student("Team 1-12", 1, "7"), student("Team AB", 2, "8"),
                          student("Team 34 x", 3, "9")}),
                {}, "1", "", "", "2", "3");
}

TEST(Moodle, CodeInOnlineTextBreaksNothingAndStaysBehind) {
  const std::string head =
      "Identifier,Grade,Maximum Grade,Last modified (submission),Online text,Last modified "
      "(grade)\n";
  std::string statements;
  for (int i = 0; i < 30; ++i) statements += "for (;;) a |= b;\t;\n";
  // As RFC 4180 quotes it, and as PHP does.
  for (const char* call : {R"(puts(""\""a\"", b"");)", R"(puts(""\"a\", b"");)"}) {
    EXPECT_EQ(
        fill(head + "Participant 1,,5,-,\"" + statements + call + "\",-\nParticipant 2,,5,-,,-\n",
             class_of({student("a", 100, "1"), student("b", 20, "2")}))
            .text,
        "Identifier,Grade,Maximum Grade,Last modified (submission),Last modified (grade)\n"
        "Participant 1,5,5,-,-\nParticipant 2,1,5,-,-\n");
  }
}

TEST(Moodle, OnlyOurOwnGradeAndCommentAreReplaced) {
  const std::string head =
      "Identifier,Grade,Maximum Grade,Last modified (grade),Feedback comments\n";
  Ledger ledger;
  const auto filled = [&](const std::string& row, double score) {
    ledger = Ledger(ledger.to_json());
    model::Submission work = student("", score, "1");
    work.findings.clear();
    const Filled out = fill(head + "Participant 1," + row + '\n', class_of({work}), {}, &ledger);
    return out.text.substr(head.size() + 14) + (out.warnings.empty() ? "" : out.warnings.front());
  };
  EXPECT_EQ(filled(",100,-,", 50), "50,100,-,<p>Score: 50 / 100</p>\n");
  EXPECT_EQ(filled(",100,-,", 50), "50,100,-,<p>Score: 50 / 100</p>\n");
  // Moodle skips a row that was graded after the time in it.
  EXPECT_THAT(filled(",100,-,", 60),
              StartsWith("60,100,2026-03-02 00:00 +00:00,<p>Score: 60 / 100</p>\ncorrected"));
  EXPECT_EQ(filled("60.00,100,lundi 9:05,Score: 60 / 100", 70),
            "70,100,2026-03-01 00:00 +00:00,<p>Score: 70 / 100</p>\n");
  EXPECT_THAT(filled("70.00,100,-,Well done", 80),
              StartsWith("80,100,-,Well done\nkept a comment"));
  EXPECT_EQ(filled("50.00,100,then,", 80),
            "50.00,100,then,\nkept a grade that was set in Moodle (empty its cell to replace it): "
            "'Participant 1: 50, not 80'");
}

TEST(Gradebook, AnOldExportTakesNoCorrection) {
  constexpr calendar::Time kHour = 3600;
  for (const char* text : {"Identifier,Grade,Maximum Grade,Last modified (grade)\nP 1,,100,-\n",
                           "Student,ID,Section,Lab (1)\nA,1,S,\n"}) {
    Ledger ledger;
    const auto filled = [&](double score, const Times& times) {
      ledger = Ledger(ledger.to_json());
      return Gradebook::read(text, "book.csv", {})
          .fill(class_of({student("a", score, "1")}), ledger, times)
          .text;
    };
    const std::string first = filled(50, {0, kHour});
    EXPECT_EQ(filled(50, {0, 2 * kHour}), first);
    EXPECT_THAT([&] { filled(60, {0, 3 * kHour}); },
                ThrowsMessage<UsageError>(HasSubstr("download it again")));
    // A later export shows that nothing was uploaded, so Moodle's own check stays on.
    EXPECT_THAT(filled(60, {4 * kHour, 5 * kHour}),
                ::testing::AnyOf(::testing::EndsWith(",60,100,-\n"), ::testing::EndsWith(",60\n")));
  }
}

TEST(Moodle, GivesTimesExtensionsAndMembersInAnyLanguage) {
  model::Result result = class_of({student("Red", 50, "2")});
  const Gradebook book = Gradebook::read(
      "Идентификатор,Имя,Адрес,Статус,Группа,Оценка,Максимум,Можно,Ответ,Текст,Оценено,Отзыв\n"
      "Участник 1,А,a@example.org,\"Продлено до: 3 марта 2026, 12:00\",Red,,5,Да,\"2 марта 2026, "
      "9:05\",x;,-,\n"
      "Участник 2,Б,b@example.org,Сдано,Red,,5,Да,\"2 марта 2026, 9:05\",x;,-,\n",
      "book.csv", {});
  book.describe(result);
  const model::HandIn& hand_in = *result.submissions[0].hand_in;
  EXPECT_EQ(hand_in.time, "2 марта 2026, 9:05");
  EXPECT_EQ(hand_in.extended_to, "3 марта 2026, 12:00");
  EXPECT_THAT(hand_in.members, ElementsAre(model::Person{"А", "a@example.org", "1"},
                                           model::Person{"Б", "b@example.org", "2"}));
  EXPECT_EQ(book.layout.feedback_column, 11);
  EXPECT_THAT(book.layout.kept_columns, ::testing::Not(::testing::Contains(9)));
}

TEST(Canvas, GetsBackOnlyTheLabsColumnAndTheRowsFilledIn) {
  const model::Result result = class_of({student("onestudent", 100, "101"),
                                         student("twostudent", 25, "102"), student("x", 0, "103")});
  for (const ColumnChoice& choice :
       {ColumnChoice{"", {"histogram", "lab7"}}, {"2"}, {"lab 7: bins"}, {"Lab 7: Bins (2)"}}) {
    const Filled filled = fill(kCanvas, result, choice);
    EXPECT_EQ(
        filled.text,
        kCanvasHead +
            "\"One, Student\",101,007,one,A,10\n\"Two, Student\",102,008,two@example.org,A,2.5\n");
    EXPECT_THAT(filled.warnings, ElementsAre("left alone, as excused: 'Three, Student'",
                                             "left alone, with no submission: 'Four, Student'"));
  }
  EXPECT_THAT(fill(kCanvas, result, {"1"}).warnings,
              ::testing::Contains(HasSubstr("'One, Student: 4.5, not 5'")));
}

TEST(Canvas, GradescopesNumbersAreTheInstitutions) {
  model::Submission submission = student("Someone", 50, "008");
  submission.email = "other@example.org";
  EXPECT_EQ(fill(kCanvas, class_of({submission}), {"2"}).text,
            kCanvasHead + "\"Two, Student\",102,008,two@example.org,A,5\n");
}

TEST(Canvas, ReadsATranslatedOrResavedFileAndWarnsOfNoMaximum) {
  const model::Result result = class_of({student("a", 50, "100")});
  EXPECT_EQ(fill("Student,ID,Section,Lab (1)\nPuntos,,,8\nA,100.0,S,\n", result).text,
            "Student,ID,Section,Lab (1)\nA,100.0,S,4\n");
  EXPECT_THAT(expect_filled("Student,ID,Section,Lab (1)\nA,100,S,{}\n", result, {}, "50"),
              ElementsAre("not scaled, as the gradebook gives no maximum: 'A'"));
}

TEST(Gradebook, ErrorsNameTheirCause) {
  const auto fails_with = [](std::string_view text, const char* message) {
    EXPECT_THAT([&] { fill(text, class_of({student("a", 1, "1")})); },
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

TEST(Gradebook, TakesNoScoresOfSomeCasesOrOfPendingWork) {
  model::Result result = class_of({student("Student One", 50, "11")});
  result.submissions[0].status = model::Status::pending;
  EXPECT_THAT(expect_filled(kWorksheet, result, {}, "", "", ""),
              ::testing::Contains("left alone, as not yet marked: 'Student One'"));
  result.only_cases = {"small"};
  EXPECT_THROW(fill(kWorksheet, result), UsageError);
}

TEST(Gradebook, ConvertsUtf16AndPadsAShortRow) {
  std::string wide = "\xFF\xFE";
  for (const char c : std::string("Identifier\tb\tGrade\nP 1\n")) wide += {c, '\0'};
  EXPECT_EQ(fill(wide, class_of({student("a", 5, "1")})).text, "Identifier,b,Grade\nP 1,,5\n");
}

}  // namespace
}  // namespace warpgrade::gradebook
