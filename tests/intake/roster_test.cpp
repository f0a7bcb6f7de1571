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
      {"%91%E2%E3%A4%A5%AD%E2 %92%E0%A8#14: a.cu", "Default group: no source",
       "Student One#11: lab7.cu", "Student Two_12#12: k.cu", "Student Two_13#13: my_lab.cu"});
  EXPECT_THAT(notes_, ElementsAre(HasSubstr("not in UTF-8")));
}

TEST_F(Class, Canvas) {
  expect_class({{"onestudent_101_900_lab7.cu", program(1)},
                {"onestudent_LATE_101_1000_lab7-1.cu", program(2)},
                {"two_student_102_901_main_2_3_x.cu", "#include \"k.cuh\"\n" + program()},
                {"two_student_102_902_k-1.cuh", ""},
                {"threestudent_103_text.html", ""},
                {"LATE_anon_x1Y2z_903_a.cu", program()}},
               {"anon_x1Y2z: a.cu", "onestudent#101: ambiguous", "threestudent#103: no source",
                "two_student#102: main_2_3_x.cu"});
}

TEST_F(Class, CanvasFilesThatCameTogetherAllCountWhateverItAddedToTheirNames) {
  const std::string uuid = "-0f8fad5b-d9cb-469f-a165-70867728950e";
  expect_class({{"a_1_10_lab.cu", "void f();\n" + program()},
                {"a_1_11_lab-1.cu", "void f() {}"},
                {"b_2_20_lab" + uuid + ".cu", "#include \"k.cuh\"\n" + program()},
                {"b_2_21_k" + uuid + ".cuh", ""},
                {"c_3_30_lab.cu", program(1)},
                {"c_3_31_lab.cu", program(2)},
                {"d_4_40_lab.cu~", program()}},
               {"a#1: lab.cu", "b#2: lab" + uuid + ".cu", "c#3: ambiguous", "d#4: no source"});
  EXPECT_THAT(
      names_in(read({{"a.cu", "#include \"k.cuh\"\n" + program()}, {"k" + uuid + ".cuh", ""}})),
      ElementsAre("a.cu", "k.cuh"));
  EXPECT_THAT(names_in(read({{"a.cu", "#include \"k-7.cuh\"\n" + program()}, {"k-7-1.cuh", ""}})),
              ElementsAre("a.cu", "k-7.cuh"));
}

TEST_F(Class, CanvasGroupsEndingInANumberAreToldFromFilesStartingWithOne) {
  expect_class({{"team_1_4101_90010_a.cu", program()},
                {"team_2_4207_90055_a.cu", program()},
                {"team_3_LATE_4300_90100_a.cu", program()},
                {"one_4150_90020_7_a.cu", program()},
                {"two_4151_90021_20251234_a.cu", program()}},
               {"one#4150: 7_a.cu", "team_1#4101: a.cu", "team_2#4207: a.cu", "team_3#4300: a.cu",
                "two#4151: 20251234_a.cu"});
  expect_class({{"team_1_101_900_a.cu", program()}, {"pair_2_102_901_a.cu", program()}},
               {"pair_2#102: a.cu", "team_1#101: a.cu"});
  expect_class({{"one_101_900_2025_a.cu", program()}, {"two_12_901_2025_a.cu", program()}},
               {"one#101: 2025_a.cu", "two#12: 2025_a.cu"});
}

TEST_F(Class, CodeWithinADocumentIsNeverAZero) {
  const std::string notebook = R"({"cells": [
      {"cell_type": "code", "source": "%%cuda\n__global__ void k() {}\nint main() {}"}]})";
  const auto docx = [](const std::string& body) {
    return packed({{"word/document.xml", "<d>" + body + "</d>"}});
  };
  expect_class({{"a/lab.ipynb", notebook},
                {"b/onlinetext.html", "<p>__global__ void k() {}<br>int main() {}</p>"},
                {"c/onlinetext.html", "<p>I ran out of time</p>"},
                {"d/lab.ipynb", notebook},
                {"d/lab.cu", program()},
                {"e/w.zip", packed({{"lab.ipynb", notebook}})},
                {"f/lab.ipynb", notebook.substr(0, notebook.size() - 1)},
                {"g/screenshots.docx", docx("<p><blip/></p>")},
                {"h/excerpt.docx", docx("<p>__global__ void k() {}</p>")},
                {"i/words.docx", docx("<p>I ran out of time</p>")},
                {"j/report.pdf", "%PDF stream endstream"}},
               {"a: cell1.cu", "b: listing.cu", "c: no source", "d: lab.cu", "e: cell1.cu",
                "f: refused", "g: refused", "h: refused", "i: no source", "j: refused"});
}

TEST_F(Class, AListingIsTakenFromAReportWithoutItsProseAndTypography) {
  const Names paragraphs{"Отчёт",
                         "int i = threadIdx.x;",
                         "#define N 1",
                         "/* Lab 7,",
                         "by me */",
                         "// Headers",
                         "#include &lt;stdio.h&gt;",
                         "Листинг 1 – ядро;",
                         "__global__ void k(int a,",
                         "\u00a0int b)",
                         "{",
                         "a = a – 1; // “минус” }",
                         "}",
                         "The host code (see below)",
                         "int main() {",
                         "puts(“}”);",
                         "}",
                         "Done;"};
  std::string word = "<w:document xmlns:w='w'>";
  std::string html;
  for (const std::string& text : paragraphs) {
    const size_t half = text.find(' ') + 1;
    word += "<w:p><w:pPr><w:tab/></w:pPr><w:t>" + text.substr(0, half) +
            "</w:t><w:del><w:delText>x</w:delText></w:del><w:t>" + text.substr(half) +
            "</w:t></w:p>";
    html += text + "<br />\n";
  }
  for (const Item& item : Items{{"a.docx", packed({{"word/document.xml", word + "</w:document>"}})},
                                {"onlinetext.html", html}}) {
    const Submission got = read({item});
    ASSERT_EQ(got.files.size(), 1) << got.explanation;
    EXPECT_EQ(got.files[0].bytes,
              "#define N 1\n/* Lab 7,\nby me */\n// Headers\n"
              "#include <stdio.h>\n__global__ void k(int a,\n int b)\n{\na = a - 1; // \"минус\" "
              "}\n}\nint main() {\nputs(\"}\");\n}\n");
    EXPECT_THAT(got.notes, ElementsAre("the source was taken from the text of " + item.path));
    EXPECT_THAT(got.doubt, HasSubstr("may have been misread"));
  }
}

TEST_F(Class, NamesThatOnlyLookLikeAPlatforms) {
  for (const Names& names : {Names{"lab_7_2025_a", "lab_7_2025_b"},
                             {"lab_7_1001_main", "lab_7_1002_main"},
                             {"lab_7_1001_a", "lab_7_1002_b"},
                             {"a_7_2025_main", "b_7_2025_main"},
                             {"lab_7_a_2025-03-01-10-00-00_k", "lab_7_b_2025-03-01-10-00-00_k"}}) {
    EXPECT_THAT(
        summary(zip_with({{names[0] + ".cu", program()}, {names[1] + ".cu", program()}})),
        ElementsAre(names[0] + ": " + names[0] + ".cu", names[1] + ": " + names[1] + ".cu"));
  }
  EXPECT_THAT(summary(zip_with({{"lab_7_1001_a.cu", program()},
                                {"lab_7_1002_a.cu", program()},
                                {"lab_8_1003_a.cu", program()}})),
              ::testing::SizeIs(3));
}

TEST_F(Class, Blackboard) {
  expect_class({{"Lab_7_s_one_attempt_2025-03-01-10-00-00_a.cu", program(1)},
                {"Lab_7_s_one_attempt_2025-03-02-10-00-00_b.cu", program(2)},
                {"Lab_7_s_one_attempt_2025-03-03-10-00-00_r.pdf", ""},
                {"Lab_7_two_attempt_2025-03-01-10-00-00.txt", "receipt"}},
               {"s_one: b.cu", "two: no source"});
  const Items dutch{{"Last_attempt_student_1041_poging_2025-03-01-10-00-00.txt",
                     "Naam: A (B) C (student_1041)\r\n"},
                    {"Last_attempt_student_1041_poging_2025-03-01-10-00-00_a.cu", program()},
                    {"Last_attempt_student_1042_poging_2025-03-01-11-00-00_a.cu", program()}};
  expect_class(dutch, {"student_1041: a.cu", "student_1042: a.cu"});
  const Student first = Roster(folder_with(dutch), wanted_).students().front();
  EXPECT_EQ(first.name, "A (B) C");
  EXPECT_EQ(first.hand_in.time, "2025-03-01 10:00:00");
  expect_class({{"Lab_st_1041_attempt_2025-03-01-10-00-00_a.cu", program()},
                {"Lab_st_1042_attempt_2025-03-01-10-00-00_a.cu", program()}},
               {"st_1041: a.cu", "st_1042: a.cu"});
}

TEST_F(Class, AnArchiveCutAnywhereGradesNobodyOrEveryone) {
  for (const char* name : {"x.tar", "x.zip", "x.tar.gz", "x.7z"}) {
    const std::string whole =
        packed({{"a/a.cu", program(1)}, {"b/b.cu", program(2)}, {"c/c.cu", program(3)}}, name);
    const size_t step = name == std::string("x.tar") ? 256 : 23;
    for (size_t size = step; size < whole.size(); size += step) {
      try {
        EXPECT_THAT(summary(folder_with({{name, whole.substr(0, size)}}) / name),
                    ::testing::SizeIs(3))
            << name << size;
      } catch (const UsageError& error) {
        EXPECT_THAT(error.what(), HasSubstr(name));
      }
    }
    EXPECT_THAT(summary(folder_with({{name, whole}}) / name), ::testing::SizeIs(3));
  }
}

TEST_F(Class, AClonesTimeIsThatOfTheLastCommitToItsProgram) {
  const fs::path folder =
      folder_with({{"a/lab7/a.cu", program()}, {"a/r.pdf", "%PDF"}, {"b/b.cu", program()}});
  const std::string script =
      "cd " + (folder / "a").string() +
      " && git init -q && c() { git add $1 && GIT_COMMITTER_DATE=$2 git -c user.name=a "
      "-c user.email=a@example.org commit -qm.; } && c lab7 2026-03-01T10:00:00+03:00 && c . "
      "2026-04-01T10:00:00Z && "
      "echo '[broken' >.git/config";
  // NOLINTNEXTLINE(bugprone-command-processor)
  if (std::system("git --version >/dev/null") != 0) GTEST_SKIP() << "git is not installed";
  ASSERT_EQ(std::system(script.c_str()), 0);  // NOLINT(bugprone-command-processor)
  const Roster roster(folder, wanted_);
  const Roster::Extras extras = roster.extras_of(roster.students()[0]);
  EXPECT_EQ(extras.commit_time, "2026-03-01T10:00:00+03:00");
  EXPECT_EQ(extras.papers.at(0).bytes, "%PDF");
  EXPECT_EQ(roster.extras_of(roster.students()[1]).commit_time, "");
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
