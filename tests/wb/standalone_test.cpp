// Whole programs, alone and as `grade` runs them.

#include <gmock/gmock.h>

#include "channel/reader.h"
#include "formats/array.h"
#include "support/grade.h"
#include "wb/invocation.h"

namespace warpgrade::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class WbProgram : public testing::Test, public Workspace {
 protected:
  static std::string program(const char* dialect) {
    return executable_path().parent_path() / "wb-programs" / dialect;
  }

  Outcome doubling(std::string_view input, std::string_view expected, Words more = {}) const {
    write("in-0.raw", input);
    write("expected.raw", expected);
    more.insert(more.begin(), {program("libwb"), "-t", "Matrix", "-e", "expected.raw", "5",
                               "-input", "in-0.raw,unused-1.raw"});
    return run(more);
  }
};

TEST_F(WbProgram, PrintsLogsTimersAndThePass) {
  const Outcome outcome = doubling("1 3\n1 2 3\n", "1 3\n2 4 6\n");
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.out, ContainsRegex("^The input is 1 x 3, in 1 parts\n\\[Compute\\] [0-9.]+ "
                                         "Doubling 1 rows\nThe solution is correct\n$"));
}

TEST_F(WbProgram, AWrongAnswerShowsTheFirstMismatchAndFails) {
  const Outcome outcome = doubling("2 2\n1 2\n3 4\n", "2 2\n2.00 4.00\n6.10 8.00\n");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out,
              HasSubstr("The solution is NOT correct\nrow 1, column 0: expected 6.1, got 6"));
}

TEST_F(WbProgram, ToleranceScalesWithTheValues) {
  EXPECT_EQ(doubling("1\n0", "1\n0.001").status, 1);
  EXPECT_EQ(doubling("2\n20000000 inf", "2\n40000008.0 inf").status, 0);
  EXPECT_EQ(doubling("1\nnan", "1\n0").status, 1);
}

TEST_F(WbProgram, KeepsItsOwnExitStatus) {
  environment["EXIT_WITH_7"] = "1";
  EXPECT_EQ(doubling("1\n1", "1\n2").status, 7);
}

TEST_F(WbProgram, ABadInputIsNamed) {
  const Outcome outcome = doubling("2\n1\n", "2\n2 2\n");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("in-0.raw:2:2: the first line promises 2 values"));
}

TEST_F(WbProgram, WritesItsOutputButNeverOverTheExpectedFile) {
  EXPECT_EQ(doubling("1 2\n1 2", "1 2\n2 4", {"-o", "out.tsv"}).status, 0);
  EXPECT_EQ(read("out.tsv"), "2\t4\n");
  EXPECT_EQ(doubling("1\n1", "1\n5", {"-o", "./expected.raw"}).status, 1);
  EXPECT_EQ(read("expected.raw"), "1\n5");
}

TEST_F(WbProgram, TakesPositionalArgumentsAndImages) {
  write("in.pbm", "P5\n2 1\n255\n\x9b\xff");
  write("scale.raw", "1\n1");
  write("right.pbm", std::string("P5\n2 1\n255\n\x65\0", 13));
  write("wrong.pbm", std::string("P5\n2 1\n255\n\x67\0", 13));
  EXPECT_EQ(run({program("single_header"), "in.pbm", "scale.raw", "right.pbm"}).status, 0);
  EXPECT_EQ(run({program("single_header"), "in.pbm", "scale.raw", "wrong.pbm"}).status, 1);
  EXPECT_THAT(run({program("single_header")}).err, HasSubstr("needs 3 files"));
}

TEST_F(WbProgram, IntegersCompareInFullAndSortOnRequest) {
  write("in.raw", "4\n1 2 4 3");
  write("sorted.raw", "4\n1 2 3 4");
  const auto status = [&](const char* type) {
    return run({program("gputk"), "-i", "in.raw", "-e", "sorted.raw", "-t", type}).status;
  };
  EXPECT_EQ(status("histogram"), 1);
  EXPECT_EQ(status("vector"), 1);
  EXPECT_EQ(status("integral_vector/sorted"), 0);
}

TEST_F(WbProgram, HandingInNothingFails) {
  write("empty.raw", "0\n");
  const Outcome outcome = run({program("gputk"), "-i", "empty.raw", "-e", "empty.raw"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("never called wbSolution"));
}

TEST_F(WbProgram, UnderGradeItOnlyHandsTheAnswerOut) {
  write("input.raw", "2\n7 9");
  const wb::Invocation invocation =
      wb::graded_invocation({"input.raw"}, "output.raw", formats::ElementType::uint32);
  environment.insert(invocation.environment.begin(), invocation.environment.end());
  environment[channel::kChannelVariable] = "2";
  const Outcome outcome =
      run({program("gputk"), invocation.arguments.at(0), invocation.arguments.at(1)});
  EXPECT_EQ(outcome.out, "");

  const channel::Transcript transcript = channel::read_transcript(outcome.err);
  const channel::Answer& answer = transcript.answer.value();
  EXPECT_EQ(formats::Array(answer.type, answer.shape, answer.bytes),
            formats::Array::of<uint32_t>({7, 9}));
  EXPECT_THAT(answer.place.file, HasSubstr("gputk.cpp"));
  EXPECT_EQ(answer.place.line, 10);
  EXPECT_EQ(transcript.logs.at(0).text, "length 2");
}

}  // namespace
}  // namespace warpgrade::test
