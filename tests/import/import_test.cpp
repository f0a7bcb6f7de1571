#include "author/import.h"

#include <gmock/gmock.h>

#include "base/error.h"

namespace warpgrade::author {
namespace {

using lab::Compare;
using lab::DataType;
using testing::ElementsAre;
using testing::HasSubstr;

class Import : public testing::Test {
 protected:
  void add(const std::string& name, std::string_view contents = "2\n1.25\n-2.50\n") const {
    write_file(request_.course / name, contents);
  }

  lab::Lab imported() {
    report_ = import_course(request_);
    return lab::load_lab(report_.spec.parent_path());
  }

  std::string refusal() const {
    try {
      import_course(request_);
    } catch (const UsageError& error) {
      return error.what();
    }
    return "no error";
  }

  static std::vector<std::string> inputs_of(const lab::Lab& lab) {
    std::vector<std::string> names;
    std::ranges::transform(lab.inputs, std::back_inserter(names), &lab::Input::file);
    return names;
  }

  static std::vector<std::string> cases_of(const lab::Lab& lab) {
    std::vector<std::string> names;
    std::ranges::transform(lab.cases, std::back_inserter(names), &lab::Case::name);
    return names;
  }

  TempDir folder_;
  ImportRequest request_{
      .course = folder_.path() / "course", .name = "mine", .root = folder_.path()};
  ImportReport report_;
};

TEST_F(Import, ReadsNumberedFoldersAndLeavesOldOutputsOut) {
  for (const std::string number : {"10", "2"}) {
    for (const char* file : {"input1.raw", "input0.raw", "output.raw", "myOutput.raw"})
      add("Dataset/Test/" + number + "/" + file);
  }
  const lab::Lab lab = imported();
  EXPECT_THAT(cases_of(lab), ElementsAre("2", "10"));
  EXPECT_THAT(inputs_of(lab), ElementsAre("input0.raw", "input1.raw"));
  EXPECT_EQ(lab.outputs[0].compare, Compare::tolerance);
  EXPECT_NEAR(lab.outputs[0].absolute, 0.005, 1e-4);
  EXPECT_TRUE(fs::exists(lab.expected / "10/output.raw"));
  EXPECT_FALSE(fs::exists(lab.datasets / "10/output.raw"));
  EXPECT_FALSE(fs::exists(lab.datasets / "10/myoutput.raw"));
}

TEST_F(Import, ReadsCasesNumberedByPrefix) {
  for (const char* file : {"1input.raw", "1output.raw", "11input.raw", "11output.raw"})
    add(file, "1\n7");
  const lab::Lab lab = imported();
  EXPECT_THAT(cases_of(lab), ElementsAre("1", "11"));
  EXPECT_EQ(lab.outputs[0].type, DataType::int32);
  EXPECT_EQ(lab.outputs[0].compare, Compare::exact);
}

TEST_F(Import, ReadsCasesNumberedBySuffix) {
  for (const char* file : {"input1.raw", "output1.raw", "input11.raw", "output11.raw"}) add(file);
  const lab::Lab lab = imported();
  EXPECT_THAT(cases_of(lab), ElementsAre("1", "11"));
  EXPECT_THAT(inputs_of(lab), ElementsAre("input.raw"));
}

TEST_F(Import, ReadsFilesBesideTheSourceAndMendsABareMask) {
  add("input.ppm", "P5\n1 1\n255\na");
  add("output.pbm", "P5\n1 1\n255\nb");
  add("mask.raw", "0.1 0.2 0.3 0.4");
  add("CMakeLists.txt", "project(x)");
  const lab::Lab lab = imported();
  EXPECT_THAT(inputs_of(lab), ElementsAre("input.ppm", "mask.raw"));
  EXPECT_EQ(lab.outputs[0].compare, Compare::image);
  EXPECT_EQ(read_file(lab.datasets / "0/mask.raw"), "2 2\n0.1 0.2 0.3 0.4");
  EXPECT_THAT(report_.warnings, ElementsAre(HasSubstr("no size line")));
}

TEST_F(Import, MendsAGreyImageMarkedAsColourButNotOneCutShort) {
  add("input.ppm", "P6\n2 1\n255\nabcdef");
  add("output.ppm", "P6\n2 1\n255\nabc");
  EXPECT_THAT(refusal(), HasSubstr("needs 6 bytes"));

  add("output.ppm", "P6\n2 1\n255\nab");
  EXPECT_EQ(read_file(imported().expected / "0/output.ppm"), "P5\n2 1\n255\nab");
  EXPECT_THAT(report_.warnings, ElementsAre(HasSubstr("grey image")));
}

TEST_F(Import, JoinsATextThatIsListedACharacterALine) {
  add("input.txt", "3\r\na\r\n?\r\n7\r\n");
  add("output.raw");
  EXPECT_EQ(read_file(imported().datasets / "0/input.txt"), "a?7");

  add("input.txt", "4\na\n?\n7\n");
  request_.name = "miscounted";
  EXPECT_EQ(read_file(imported().datasets / "0/input.txt"), "4\na\n?\n7\n");
}

TEST_F(Import, AllowsAStepOfAToneCurve) {
  add("input.ppm", "P2 4 1 255 10 11 11 12");
  add("output.ppm", "P2 4 1 255 20 26 26 28");
  EXPECT_EQ(imported().outputs[0].levels, 7.5);
  add("output.ppm", "P2 4 1 255 20 26 27 28");
  request_.name = "blur";
  EXPECT_EQ(imported().outputs[0].levels, 1.5);
}

TEST_F(Import, KnowsTheOrderForASparseMatrix) {
  for (const char* file : {"col.raw", "data.raw", "row.raw", "vec.raw", "output.raw"})
    add(std::string("data/0/") + file);
  EXPECT_THAT(inputs_of(imported()), ElementsAre("col.raw", "row.raw", "data.raw", "vec.raw"));
}

TEST_F(Import, AsksForAnOrderThatNothingTells) {
  for (const char* file : {"bias.raw", "input.raw", "output.raw"})
    add(std::string("data/0/") + file);
  EXPECT_THAT(refusal(), HasSubstr("--inputs bias.raw,input.raw"));
  EXPECT_FALSE(fs::exists(folder_.path() / "labs"));
  request_.inputs = {"input.raw", "bias.raw"};
  EXPECT_EQ(inputs_of(imported()), request_.inputs);
}

TEST_F(Import, TakesTheOrderFromTheCoursesScript) {
  for (const char* file : {"a.raw", "b.raw", "output.raw"}) add(std::string("data/0/") + file);
  add("run_datasets", "./lab -e data/$i/output.raw -i data/$i/b.raw,data/${i}/a.raw -t vector\n");
  request_.course /= "data/";
  EXPECT_THAT(inputs_of(imported()), ElementsAre("b.raw", "a.raw"));
}

TEST_F(Import, LargeWholeNumbersNeedTheProgramsOrAFlag) {
  add("input.raw", "1\n3");
  add("output.raw", "1\n123456789");
  EXPECT_THAT(refusal(), HasSubstr("--type int32 or --type float32"));
  add("template.cu",
      "int main() { wbArg_read(c, v); x = (float *) wbImport(wbArg_getInputFile(args, 0), &n); }");
  EXPECT_EQ(imported().outputs[0].type, DataType::float32);
}

TEST_F(Import, NamesEachCaseThatItCannotUse) {
  for (const char* file : {"0/input.raw", "0/output.raw", "1/output.raw", "2/output.raw"})
    add(file);
  add("1/input.raw", "2\n1\nx");
  EXPECT_THAT(cases_of(imported()), ElementsAre("0"));
  EXPECT_THAT(report_.warnings, ElementsAre(HasSubstr("1/input.raw:3:1: 'x' is not a number"),
                                            "case 2 is left out: it has no input.raw"));
}

TEST_F(Import, RefusesWhatItCannotUseAndReplacesNothing) {
  EXPECT_THAT(refusal(), HasSubstr("there is no folder"));
  add("one/0/input.raw", "version https://git-lfs.github.com/spec/v1\n");
  EXPECT_THAT(refusal(), HasSubstr("--expected"));
  add("one/0/output.raw");
  EXPECT_THAT(refusal(), HasSubstr("git lfs pull"));
  add("two/0/output.raw");
  EXPECT_THAT(refusal(), HasSubstr("several sets of cases"));
  write_file(folder_.path() / "expected/mine/keep", "");
  EXPECT_THAT(refusal(), HasSubstr("exists already"));
  request_.name = "../up";
  EXPECT_THAT(refusal(), HasSubstr("cannot be a lab's name"));
}

}  // namespace
}  // namespace warpgrade::author
