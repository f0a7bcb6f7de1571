#include <fmt/core.h>

#include "base/error.h"
#include "intake/fixtures.h"

namespace warpgrade::intake {
namespace {

using ::testing::Key;
using ::testing::Pair;

std::string scan_in(const std::string& space) {
  return "#include \"common.h\"\nnamespace Scan { namespace " + space +
         " {\n__global__ void step() {}\nvoid scan(int n) {}\n} }\n";
}

class Projects : public IntakeTest {
 protected:
  Submission read_zip(const Items& items) { return read_submission({zip_with(items)}, wanted_); }

  source::Assignment& lab_ = wanted_.assignment;
};

TEST_F(Projects, ADriverBringsItsHeadersAndEachFunctionItsFile) {
  lab_ = {.functions = {"Scan::Naive::scan", "Efficient::scan"},
          .supplied = {{"test/driver.cpp", "#include <lib/naive.h>\nint main() {}"}}};
  const Submission got = read_zip({{"me/lib/naive.cu", scan_in("Naive") + "int main() {}"},
                                   {"me/lib/fast.cu", scan_in("Efficient")},
                                   {"me/lib/other.cu", scan_in("Other")},
                                   {"me/lib/naive.h", ""},
                                   {"me/lib/common.h", ""}});
  EXPECT_THAT(names_in(got),
              ElementsAre("lib/common.h", "lib/fast.cu", "lib/naive.cu", "lib/naive.h"));
}

TEST_F(Projects, HandInSettlesWhichProgramIsMeant) {
  lab_.hand_in = {"add.cu"};
  EXPECT_EQ(read({{"add.cu", program(1)}, {"hello.cu", program(2)}}).program, "add.cu");
  EXPECT_EQ(read({{"add.cu", program(1)}, {"add (1).cu", program(2)}}).problem, Problem::ambiguous);
  lab_.starter = {{"add.cu", program(1)}};
  EXPECT_EQ(read({{"add.cu", program(1)}, {"mine.cu", program(2)}}).program, "mine.cu");
}

TEST_F(Projects, AnIncludeMayHaveAnyExtension) {
  const Items items{{"a.cu", "#include \"lib/scan.cu_inl\"\n" + program()},
                    {"lib/scan.cu_inl", "#include \"table.txt\""},
                    {"lib/table.txt", "1, 2"},
                    {"lib/idle.cu_inl", ""}};
  for (const Submission& got :
       {read(items), read_zip(items), read_submission({folder_with(items) / "a.cu"}, wanted_)}) {
    EXPECT_THAT(names_in(got), ElementsAre("a.cu", "lib/scan.cu_inl", "lib/table.txt"));
  }
}

TEST_F(Projects, OnesOwnIncludesMayLeaveTheFolderButNotForHiddenOnes) {
  wanted_.is_own_work = true;
  const fs::path folder = folder_with(
      {{"one/a.cu", "#include \"../Common/x.h\"\n#include \"../.keys/k\"\n" + program()},
       {"common/x.h", "#include \"y.h\""},
       {"common/y.h", ""},
       {".keys/k", ""}});
  for (const char* given : {"one", "one/a.cu"}) {
    EXPECT_THAT(names_in(read_submission({folder / given}, wanted_)),
                ElementsAre("../common/x.h", "../common/y.h", "a.cu"));
  }
}

TEST_F(Projects, ListedSourcesAreFoundWhereverTheProjectLies) {
  lab_ = {.sources = {"lib/*.cu", "util.cpp"},
          .hand_in = {"lib/naive.cu"},
          .starter = {{"lib/naive.cu", "todo"}, {"lib/common.h", "given"}, {"util.cpp", "given"}}};
  const Names all{"lib/common.h", "lib/naive.cu", "util.cpp"};
  const Submission clone = read_zip({{"course/p2/lib/naive.cu", scan_in("Naive")},
                                     {"course/p2/scratch.cu", program()},
                                     {"course/blank/lib/naive.cu", "todo"}});
  EXPECT_EQ(names_in(clone), all);
  EXPECT_THAT(clone.project.units, ElementsAre(Key("lib/naive.cu"), Key("util.cpp")));
  EXPECT_THAT(clone.notes, ElementsAre(HasSubstr("does not use")));
  EXPECT_EQ(names_in(read({{"naive.cu", scan_in("Naive")}})), all);

  EXPECT_THAT(read({{"v1/lib/naive.cu", "1"}, {"v2/lib/naive.cu", "2"}}).explanation,
              HasSubstr("v1 and v2"));
  EXPECT_EQ(read({{"report.pdf", ""}}).problem, Problem::no_source);
}

TEST_F(Projects, TheStarterHasWhatWasNotAskedFor) {
  lab_ = {.hand_in = {"a.cu", "mine.h"},
          .starter = {{"a.cu", "todo"},
                      {"mine.h", "todo"},
                      {"inc/timer.h", "#include \"clock.h\""},
                      {"inc/clock.h", "new"},
                      {"idle.h", ""}}};
  const Submission got =
      read_zip({{"me/a.cu", "#include \"timer.h\"\n#include \"mine.h\"\n" + program()}});
  EXPECT_THAT(names_in(got), ElementsAre("a.cu", "inc/clock.h", "inc/timer.h"));

  const Submission stale =
      read_zip({{"me/a.cu", "#include \"inc/clock.h\"\n" + program()}, {"me/inc/clock.h", "old"}});
  EXPECT_EQ(stale.files.back().bytes, "old");
  ASSERT_EQ(stale.project.given_files.size(), 1);
  EXPECT_EQ(stale.project.given_files[0].name, "inc/clock.h");
  EXPECT_EQ(stale.project.given_files[0].bytes, "new");
}

TEST_F(Projects, ACompletedCopyTakesThePlaceOfTheUntouchedStarter) {
  const std::string blank = "void scan() {}";
  lab_ = {.sources = {"scan.cu"}, .hand_in = {"scan.cu"}, .starter = {{"scan.cu", blank}}};
  for (const char* name : {"scan_final.cu", "scan (1).cu"}) {
    const Submission got =
        read_zip({{"scan.cu", blank}, {name, "void scan() { 1; }"}, {"try.cu", program()}});
    ASSERT_THAT(names_in(got), ElementsAre("scan.cu")) << name;
    EXPECT_EQ(got.files[0].bytes, "void scan() { 1; }");
  }
  EXPECT_THAT(
      read_zip({{"scan.cu", blank}, {"a.cu", "void scan() { 1; }"}, {"b.cu", "void scan() { 2; }"}})
          .explanation,
      HasSubstr("a.cu and download.zip/b.cu could each be meant"));
  EXPECT_EQ(read_zip({{"scan.cu", "void scan() { 1; }"}, {"old.cu", "void scan() { 2; }"}})
                .files[0]
                .bytes,
            "void scan() { 1; }");
}

TEST_F(Projects, AHeaderKeepsTheValuesThatTheLabsCheckUses) {
  lab_ = {.sources = {"a.cu"},
          .hand_in = {"a.cu"},
          .starter = {{"a.h",
                       "#define SIDE (1 << 5)\n#define N SIDE*SIDE\nconst float eps = "
                       "1e-6;\n#define TILE 8\n"}},
          .supplied = {{"main.cu", "#include \"a.h\"\nint main() { return N + eps + RADIUS; }"}},
          .checks_itself = true,
          .project = {.defines = {"RADIUS=2"}}};
  const auto header_with = [](const char* side, const char* eps, const char* radius) {
    return fmt::format(
        "#define SIDE {}\n#define N SIDE * SIDE\nconst float eps = {};\n#define TILE 16\n"
        "#undef RADIUS\n#define RADIUS {}\nvoid mine();\n",
        side, eps, radius);
  };
  const Submission got =
      read_zip({{"a.cu", "#include \"a.h\""}, {"a.h", header_with("1", "9", "1")}});
  EXPECT_EQ(got.files.at(1).bytes, header_with("(1 << 5)", "1e-6", "2"));
  EXPECT_THAT(got.notes, ElementsAre(HasSubstr("changes RADIUS, SIDE and eps")));
}

TEST_F(Projects, AListedFileUnderAnotherNameIsNeverAZero) {
  lab_.sources = {"scan.cu"};
  for (const char* name : {"scan-1.cu", "my_scan.cu", "Scan.cu.txt"}) {
    EXPECT_THAT(names_in(read({{name, program()}})), ElementsAre("scan.cu")) << name;
  }
  EXPECT_EQ(read({{"a.cu", program(1)}, {"b.cu", program(2)}}).problem, Problem::ambiguous);
}

TEST_F(Projects, ABuildsCommandsGiveItsFilesAndFlags) {
  const fs::path top = folder_with({{"p/main.cpp", "#include <k.h>\nint main() {}"},
                                    {"p/gpu/k.cu", "__global__ void k() {}"},
                                    {"p/old.cu", program()},
                                    {"p/build/flags.rsp", "-DBOTH\n-lm"},
                                    {"inc/k.h", ""}});
  const fs::path folder = top / "p";
  wanted_.is_own_work = true;
  const std::string script =
      "echo g++ old.cu\nccache g++-12 -I ../inc '-DNAME=\"a b\"' -DBOTH \\\n -c main.cpp -o x.o\n"
      "cd gpu && /usr/local/cuda/bin/nvcc -lineinfo -Xcompiler -DBOTH,-Wall -std=c++20 *.cu -lm\n";
  const std::string database = R"([
    {"directory": "/there/p/build", "file": "../main.cpp",
     "arguments": ["c++", "-I/there/p/../inc", "-DNAME=\"a b\"", "-DBOTH", "../main.cpp"]},
    {"directory": "/there/p", "file": "gpu/k.cu", "command": "x -optf build/flags.rsp --std c++20 gpu/k.cu"}])";
  for (const auto& commands :
       {commands_in_script(script, folder), commands_in_database(database, folder)}) {
    const Submission got = read_project(folder, inputs_of(commands), wanted_);
    EXPECT_THAT(names_in(got), ElementsAre("../inc/k.h", "gpu/k.cu", "main.cpp"));
    EXPECT_THAT(got.project.units, ElementsAre(Pair("gpu/k.cu", IsEmpty()),
                                               Pair("main.cpp", ElementsAre("NAME=\"a b\""))));
    EXPECT_THAT(got.project.defines, ElementsAre("BOTH"));
    EXPECT_THAT(got.project.libraries, ElementsAre("m"));
    EXPECT_EQ(got.project.standard, 20);
  }
  EXPECT_THROW(commands_in_database("[{]", folder), UsageError);
}

}  // namespace
}  // namespace warpgrade::intake
