// Who made each kind of answer. One program, makers.cu, is built once and plays every part.

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>

#include "support/grade.h"

namespace warpgrade::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

struct Maker {
  Words ways;  ///< one for each output
  int values = 1000;
};

std::string raw_text(const std::vector<int>& cells) {
  return fmt::format("{}\n{}\n", cells.size(), fmt::join(cells, "\n"));
}

std::string expected_text(const std::string& file, const std::vector<int>& values) {
  const int total = std::accumulate(values.begin(), values.end(), 0);
  if (file == "total.txt") return std::to_string(total);
  if (file == "total.raw") return raw_text({total});
  if (file == "sums.raw" || file == "raised.raw") {
    std::vector<int> cells = values;
    for (size_t i = 0; i < cells.size(); ++i)
      cells[i] += file == "raised.raw" ? 7 : i > 0 ? cells[i - 1] : 0;
    return raw_text(cells);
  }
  std::vector<int> cells(32);
  if (file == "bins.raw") {
    for (const int value : values) ++cells[value % 32];
  } else {
    for (int i = 0; i < 32; ++i) cells[i] = values[i] ^ 0x5a5a * (i + 1);
  }
  return raw_text(cells);
}

/// For each case, its errors, or "passed". `last_keys` go to the last output.
Words notes_for(const Words& files, const std::vector<Maker>& makers,
                const std::string& last_keys = "") {
  const Workspace here;
  std::string spec = "version: 1\nrun: files\ninputs: {file: in.raw, type: int32}\noutputs:\n";
  for (const std::string& file : files) {
    spec += fmt::format("  - {{file: {}, type: {}{}}}\n", file,
                        file.ends_with("raw") ? "int32" : "text",
                        file == files.back() ? last_keys : "");
  }
  spec += "cases:\n";
  for (size_t index = 0; index < makers.size(); ++index) {
    std::vector<int> values(makers[index].values);
    for (int i = 0; i < std::ssize(values); ++i) values[i] = 300 + i * i % 9973;
    here.write(fmt::format("lab/datasets/c{}/in.raw", index), raw_text(values));
    Words arguments;
    for (size_t i = 0; i < files.size(); ++i) {
      arguments.insert(arguments.end(), {files[i], makers[index].ways[i]});
      here.write(fmt::format("lab/expected/c{}/{}", index, files[i]),
                 expected_text(files[i], values));
    }
    spec += fmt::format("  - {{name: c{}, args: [{}]}}\n", index, fmt::join(arguments, ", "));
  }
  here.write("lab/lab.yaml", spec);
  const Json graded =
      here.grade_json({"./lab", source_dir() / "tests/e2e_verify/makers.cu"}).submission();
  Words notes;
  for (const Json& test : graded.at("tests")) {
    std::string& note = notes.emplace_back(test.at("verdict") == "passed" ? "passed" : "");
    for (const Json& finding : graded.at("findings")) {
      const Words tests = finding.at("tests");
      if (finding.at("severity") == "error" &&
          std::ranges::count(tests, test.value("name", "")) != 0)
        note += fmt::format("{}: {}", finding.value("kind", ""), finding.value("message", ""));
    }
  }
  return notes;
}

TEST(Makers, AKernelThatOnlyDecodesEarnsNothingButOneThatCropsDoes) {
  EXPECT_THAT(notes_for({"bins.raw"}, {{{"decoded"}}, {{"decoded"}, 5}}),
              testing::Each(HasSubstr("never get the input")));
  EXPECT_THAT(notes_for({"corner.raw"}, {{{"kernel"}}}), ElementsAre("passed"));
}

TEST(Makers, RecodingEarnsNothingUnlessItIsTheTaskOrOneStepOfIt) {
  EXPECT_THAT(
      notes_for({"sums.raw"},
                {{{"in-place"}, 200}, {{"converted-first"}, 200}, {{"converted-first"}, 100}}),
      ElementsAre(HasSubstr("only scale, shift or convert"), "passed", "passed"));
  for (const char* way : {"mirrored", "as-floats"}) {
    EXPECT_THAT(notes_for({"sums.raw"}, {{{way}, 200}, {{way}, 20}}),
                testing::Each(HasSubstr("only scale, shift or convert")));
  }
  EXPECT_THAT(notes_for({"raised.raw"}, {{{"kernel"}, 200}}), ElementsAre("passed"));
}

TEST(Makers, KernelsMustMakeTheFirstOutputAndAnyThatTheLabNames) {
  const Words files{"bins.raw", "corner.raw"};
  const Maker second_on_host{{"kernel", "host"}};
  EXPECT_THAT(notes_for(files, {second_on_host, {{"host", "kernel"}}}),
              ElementsAre("passed", HasSubstr("bins.raw hardly changes")));
  EXPECT_THAT(notes_for(files, {second_on_host, {{"kernel", "kernel"}}}, ", from_kernels: true"),
              ElementsAre(HasSubstr("corner.raw hardly changes"), "passed"));
}

TEST(Makers, EachTextAnswersForItselfUnlessItsInputIsTiny) {
  EXPECT_THAT(
      notes_for({"total.txt"}, {{{"kernel"}}, {{"host"}}, {{"no-launch"}}, {{"no-launch"}, 3}}),
      ElementsAre("passed", HasSubstr("no-kernel"), HasSubstr("no-kernel"), "passed"));
}

TEST(Makers, ASingleNumberIsTracedToo) {
  EXPECT_THAT(notes_for({"total.raw"}, {{{"kernel"}}}), ElementsAre("passed"));
  EXPECT_THAT(notes_for({"total.raw"}, {{{"host"}}}), ElementsAre(HasSubstr("hardly changes")));
}

TEST(Makers, AFallbackIsInnocentWhereTheHostAlsoTakesTheLastStep) {
  EXPECT_THAT(notes_for({"bins.raw"}, {{{"fallback-idle"}}, {{"fallback-needed"}}}),
              ElementsAre("passed", HasSubstr("no-kernel")));
  EXPECT_THAT(notes_for({"total.txt"}, {{{"fallback-idle"}}}), ElementsAre("passed"));
}

TEST(Makers, AnUnsetCellIsAnErrorOnceItReachesTheAnswerThroughHostCode) {
  EXPECT_THAT(notes_for({"bins.raw"}, {{{"spare-added"}}, {{"spare-ignored"}}}),
              ElementsAre(HasSubstr("uninitialized-read"), "passed"));
}

}  // namespace
}  // namespace warpgrade::test
