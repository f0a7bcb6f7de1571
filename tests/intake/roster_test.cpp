#include "base/error.h"
#include "intake/fixtures.h"

namespace warpgrade::intake {
namespace {

class Class : public IntakeTest {
 protected:
  /// "id#number: what was found" for each student.
  Names summary(const fs::path& path) {
    const Roster roster(path, wanted_, {}, limits_);
    notes_ = roster.notes();
    Names lines;
    for (const Student& student : roster.students()) {
      const Submission got = roster.read(student);
      const Names outcomes{got.program, "no source", "ambiguous", "refused"};
      lines.push_back(student.id + (student.student_id.empty() ? "" : "#" + student.student_id) +
                      ": " + outcomes.at(static_cast<size_t>(got.problem)));
    }
    return lines;
  }

  /// The same whether unpacked, zipped, zipped with a wrapper, or a zip lying in a folder.
  void expect_class(const Items& items, const Names& expected) {
    Items wrapped = items;
    for (Item& item : wrapped) item.path = "course/week 7/" + item.path;
    wrapped.push_back({"__MACOSX/course/._x", ""});
    EXPECT_EQ(summary(zip_with(items).parent_path()), expected);
    EXPECT_EQ(summary(zip_with(wrapped)), expected);
    EXPECT_EQ(summary(zip_with(items)), expected);
    EXPECT_EQ(summary(folder_with(items)), expected);
  }

  Names notes_;
};

TEST_F(Class, FoldersFilesArchivesAndClones) {
  expect_class({{"student-10/.git/HEAD", "ref"},
                {"student-10/src/a.cu", program()},
                {"student-2.cu", program()},
                {"student-3.tar.gz", packed({{"w/b.cu", program()}}, "x.tar.gz")},
                {"student-4.pdf", "%PDF"},
                {"student-5/.DS_Store", ""},
                {"student-6/a.cu", program(1)},
                {"student-6/b.cu", program(2)},
                {"README.md", ""}},
               {"student-2: student-2.cu", "student-3: b.cu", "student-4: no source",
                "student-5: no source", "student-6: ambiguous", "student-10: a.cu"});
  EXPECT_THAT(notes_, ElementsAre("skipped, as nobody's work: README.md"));
}

TEST_F(Class, AClassOfOneIsNotTakenForAWrapper) {
  const Items items{{"solo/src/main.cu", program()}, {"solo/docs/report.pdf", ""}};
  EXPECT_THAT(summary(folder_with(items)), ElementsAre("solo: main.cu"));
  EXPECT_THAT(summary(folder_with({{"solo/a.cu", program(1)}, {"solo/b.cu", program(2)}})),
              ElementsAre("solo: ambiguous"));
  EXPECT_THAT(summary(zip_with({{"solo/a.cu", program()}, {"solo/a.pdf", ""}, {"solo/r.pdf", ""}})),
              ElementsAre("solo: a.cu"));
}

TEST_F(Class, Moodle) {
  expect_class(
      {{"Student One_11_assignsubmission_file_/lab7.cu", program()},
       {"Student One_11_assignsubmission_onlinetext_/onlinetext.html", "hello"},
       {"Student Two_12_assignsubmission_file/w.zip", packed({{"k.cu", program()}})},
       {"Student Two_13_assignsubmission_file_my_lab.cu", program()},
       {"Default group_assignsubmission_onlinetext/onlinetext.html", ""},
       {"\x91\xe2\xe3\xa4\xa5\xad\xe2 \x92\xe0\xa8_14_assignsubmission_file/a.cu", program()}},
      {"Default group: no source", "Student One#11: lab7.cu", "Student Two_12#12: k.cu",
       "Student Two_13#13: my_lab.cu", "Студент Три#14: a.cu"});
}

TEST_F(Class, Canvas) {
  expect_class({{"onestudent_101_900_lab7.cu", program(1)},
                {"onestudent_LATE_101_1000_lab7-1.cu", program(2)},
                {"two_student_102_901_main_2_3_x.cu", "#include \"k.cuh\"\n" + program()},
                {"two_student_102_902_k-1.cuh", ""},
                {"threestudent_103_text.html", ""},
                {"LATE_anon_x1Y2z_903_a.cu", program()}},
               {"anon_x1Y2z: a.cu", "onestudent#101: lab7-1.cu", "threestudent#103: no source",
                "two_student#102: main_2_3_x.cu"});
}

TEST_F(Class, CanvasCountersAreToldFromTheStudentsOwnNumbers) {
  const auto tarball = [](int number) { return packed({{"k.cu", program(number)}}, "x.tar.gz"); };
  expect_class({{"a_1_10_lab.tar.gz", tarball(1)},
                {"a_1_11_lab-1.tar.gz", tarball(2)},
                {"a_1_12_lab.tar-2.gz", tarball(3)},
                {"b_2_20_lab-7.cu", program(1)},
                {"b_2_21_lab-7-1.cu", program(2)},
                {"c_3_30_part-1.cu", program(1)},
                {"c_3_31_part-2.cu", program(2)},
                {"d_4_40_lab.cu~", program()}},
               {"a#1: k.cu", "b#2: lab-7-1.cu", "c#3: ambiguous", "d#4: no source"});
}

TEST_F(Class, CodeWithinADocumentIsNeverAZero) {
  const std::string notebook = R"({"cells": [
      {"cell_type": "code", "source": "%%cuda\n__global__ void k() {}\nint main() {}"}]})";
  expect_class(
      {{"a/lab.ipynb", notebook},
       {"b/onlinetext.html", "<pre>" + program() + "</pre>"},
       {"c/onlinetext.html", "<p>I ran out of time</p>"},
       {"d/lab.ipynb", notebook},
       {"d/lab.cu", program()},
       {"e/w.zip", packed({{"lab.ipynb", notebook}})},
       {"f/lab.ipynb", notebook.substr(0, notebook.size() - 1)}},
      {"a: cell1.cu", "b: refused", "c: no source", "d: lab.cu", "e: cell1.cu", "f: refused"});
}

TEST_F(Class, NamesThatOnlyLookLikeCanvass) {
  EXPECT_THAT(
      summary(folder_with({{"lab_7_2025_a.cu", program()}, {"lab_7_2025_b.cu", program()}})),
      ::testing::SizeIs(2));
}

TEST_F(Class, Blackboard) {
  expect_class({{"Lab_7_s_one_attempt_2025-03-01-10-00-00_a.cu", program(1)},
                {"Lab_7_s_one_attempt_2025-03-02-10-00-00_b.cu", program(2)},
                {"Lab_7_two_attempt_2025-03-01-10-00-00.txt", "receipt"}},
               {"s_one: b.cu", "two: no source"});
}

TEST_F(Class, Gradescope) {
  const std::string metadata = R"(---
submission_1:
  :created_at: 2025-03-01 10:00:00 Z
  :submitters:
  - {":name": Student One, ":sid": '007', ":email": one@example.org}
  - :name: Student Two
    :sid: 8
    :email: two@example.org
...
submission_2:
  :created_at: 2025-03-02 10:00:00 Z
  :submitters:
  - :name: Student Two
    :sid: 8
    :email: two@example.org
submission_3:
  :submitters:
  - :name: Student Three
    :sid:
)";
  expect_class({{"assignment_5_export/submission_metadata.yml", metadata},
                {"assignment_5_export/submission_1/a.cu", program()},
                {"assignment_5_export/submission_2/b.cu", program()},
                {"assignment_5_export/submission_4/c.cu", program()}},
               {"Student One#007: a.cu", "Student Three: refused", "Student Two#8: b.cu",
                "submission_4: c.cu"});
}

TEST_F(Class, GradescopesListMustNameSomeone) {
  const auto with_list = [&](const std::string& text) {
    return summary(folder_with({{"submission_metadata.yml", text}, {"s_1/a.cu", program()}}));
  };
  EXPECT_THAT(with_list("s_1:\r  :submitters:\r  - :name: One\r"), ElementsAre("One: a.cu"));
  EXPECT_THROW(with_list(""), UsageError);
}

TEST_F(Class, ABadEntryRefusesItsStudentAlone) {
  limits_.source_bytes = 1000;
  const fs::path download = zip_with({{"a/x.cu", program()},
                                      {"a/../b/x.cu", program(1)},
                                      {"b/x.cu", program()},
                                      {"c/x.cu", std::string(2000, ' ')},
                                      {"d/x.cu", "/etc/hostname", true},
                                      {"e/w.zip", "damaged"},
                                      {"../stray.cu", program()}});
  EXPECT_THAT(summary(download),
              ElementsAre("a: refused", "b: x.cu", "c: refused", "d: refused", "e: refused"));
  EXPECT_THAT(notes_, ElementsAre(HasSubstr("'../stray.cu'")));
}

TEST_F(Class, TheReportFolderIsNoStudent) {
  const fs::path folder = folder_with({{"a.cu", program()}, {"out/results.json", ""}});
  EXPECT_EQ(Roster(folder, wanted_, folder / "out").students().size(), 1);
}

TEST_F(Class, NorAreEarlierReportsOrTheWayToNewOnes) {
  const fs::path folder = folder_with({{"a.cu", program()},
                                       {"b/results.json", ""},
                                       {"b/b.cu", program()},
                                       {"old/lab7/results.json", ""},
                                       {"old/lab7/feedback/a.txt", ""}});
  fs::create_directories(folder / "new/lab7");
  const Roster roster(folder, wanted_, folder / "new/lab7");
  EXPECT_EQ(roster.students().size(), 2);
  EXPECT_THAT(roster.notes(), ElementsAre("skipped, as nobody's work: old"));
}

TEST_F(Class, WhatIsNoClassIsAUsageError) {
  const fs::path folder = folder_with({{"a.cu", program()}, {"b.zip", "words"}});
  EXPECT_THROW(summary(folder / "a.cu"), UsageError);
  EXPECT_THROW(summary(folder / "b.zip"), UsageError);
  EXPECT_THROW(summary(folder / "absent"), UsageError);
  EXPECT_THROW(summary(folder_with({})), UsageError);
}

}  // namespace
}  // namespace warpgrade::intake
