#include "report/terminal.h"

#include <gmock/gmock.h>

#include "base/text.h"
#include "support/sample_result.h"

namespace warpgrade::report {
namespace {

using test::sample_result;
using ::testing::HasSubstr;
using ::testing::Not;

std::string report_of(const model::Result& result, const TerminalStyle& style = {}) {
  return terminal_report(result, model::withhold_secrets(result.submissions[0]), style);
}

TEST(TerminalReport, ReadsLikeACompilers) {
  EXPECT_EQ(report_of(sample_result()), R"report(histogram: Histogram
Student One on the virtual GPU (cpu back end)

  FAIL  small               5/10  right output, but shared-race at line 4
  FAIL  large               0/10  index 5: expected 127, got 128
  FAIL  hidden (secret)     0/10
  FAIL  rule: private-bins  0/10  not met
  skip  speed: huge         -/20  not measured: needs a real GPU

lab.cu:4:2: error[shared-race]: two warps use 'bins' at once
    2 |   bins[threadIdx.x] = 0;
      |   ---------------------- written here
    3 |
    4 |     atomicAdd(&bins[in[0]], 1);  // count
      |     ^^^^^^^^^^^^^^^^^^^^^^^^^^
      = kernel: count, block (1, 0, 0), thread (32, 0, 0)
      = memory: shared array 'bins' of 512 bytes, from lab.cu:1
      = seen: 1,200 times, in small, large
      = hint: Put __syncthreads() between them.
      = rerun: grade histogram lab.cu --case small
      = learn: grade explain shared-race

error[wrong-answer]: index 5: expected 127, got 128
      = seen: in large
      = hint: Clamp last.
      = rerun: grade histogram lab.cu --case large
      = learn: grade explain wrong-answer

error[crash]: in a secret test, whose details are withheld
      = seen: in hidden
      = hint: Secret tests follow the same statement, with other inputs.
      = learn: grade explain crash

missed[private-bins]: Bins in shared memory
      = hint: Use __shared__.

Timers (small; the virtual GPU's times, not a real one's)
  1.25 ms  Compute  Counting

Score: 5/40  0 of 3 tests passed; 3 errors; 20 more points not measured here
)report");
}

TEST(TerminalReport, ShowsTheEndOfALongLineWhereTheFaultIs) {
  model::Result result = sample_result();
  model::Submission& submission = result.submissions[0];
  submission.sources[0].text = std::string(100, ';') + " bins[i] = 0;\n";
  submission.findings[0].place = {"lab.cu", 1, 102};
  EXPECT_THAT(report_of(result, {.width = 80}),
              HasSubstr("    1 | ... " + std::string(28, ';') + " bins[i] = 0;\n      | " +
                        std::string(33, ' ') + "^^^^^^^\n"));
}

TEST(TerminalReport, ALongNameLeavesRoomInAClasssTable) {
  model::Result result = sample_result();
  result.submissions[0].id = std::string(70, 'x');
  const std::string text = terminal_class_report(result, {.width = 80});
  for (const std::string_view line : split_lines(text)) EXPECT_LE(line.size(), 80) << line;
}

TEST(TerminalReport, ShowsCountersBesideTheSource) {
  EXPECT_THAT(report_of(sample_result(), {.profile = true}),
              HasSubstr("    4 | atomicAdd(&bins[in[0]], 1);  // count\n"
                        "      |     64 global loads, 64 sectors for 8 needed: line 4 uses 4 of "
                        "every 32 bytes it loads\n"
                        "      |     64 shared atomics\n"));
}

TEST(TerminalReport, HasColourOnlyWhenAsked) {
  EXPECT_THAT(report_of(sample_result()), Not(HasSubstr("\x1b")));
  EXPECT_THAT(report_of(sample_result(), {.colour = true}), HasSubstr("\x1b[1;31mFAIL\x1b[0m"));
}

TEST(TerminalReport, WrapsProseToTheWidth) {
  model::Result result = sample_result();
  for (int i = 0; i < 30; ++i) result.submissions[0].findings[0].hint += " and more";
  std::string& source = result.submissions[0].sources[0].text;
  source.insert(source.find("0;"), 200, '1');
  const std::string report = report_of(result, {.width = 72});
  for (const std::string_view line : split_lines(report)) EXPECT_LE(line.size(), 72) << line;
}

TEST(TerminalReport, KeepsStudentsTextHarmless) {
  const std::string nasty = "\x1b]0;title\x07\xff\r\n::error::x\xe2\x80\xae";
  model::Result result = sample_result();
  model::Submission& work = result.submissions[0];
  work.id = work.name = work.sources[0].path = nasty;
  work.sources[0].text = "\n\x1b[2J\n\n\x1b[2J\x9b\n";
  work.notes = {nasty};
  work.tests[0].note = work.tests[0].output = work.tests[0].rerun = nasty;
  work.tests[0].timers = {{nasty, nasty, 1}};
  work.profile->kernels[0].name = work.profile->kernels[0].lines[0].place.file = nasty;
  model::Fault& fault = work.findings[0];
  fault.message = fault.hint = fault.place.file = fault.thread->kernel = nasty;
  fault.related[0].note = fault.buffer->name = nasty;
  for (const std::string& report :
       {report_of(result, {.profile = true, .output = true}), terminal_class_report(result)}) {
    EXPECT_TRUE(is_utf8(report));
    EXPECT_EQ(report.find_first_of("\x1b\x07\r"), std::string::npos);
    EXPECT_THAT(report, Not(HasSubstr("\xe2\x80\xae")));
    EXPECT_THAT(report, Not(HasSubstr("\n::error")));
  }
}

TEST(TerminalReport, SurvivesPlacesOutsideTheSource) {
  model::Result result = sample_result();
  result.submissions[0].findings[0].place.column = 9999;
  result.submissions[0].findings[0].related[0].place.line = 9999;
  EXPECT_THAT(report_of(result), HasSubstr("= note: lab.cu:9999:21: written here"));
}

TEST(TerminalReport, NeverShowsAnUngradedSubmissionAsAScore) {
  model::Result result = sample_result();
  result.submissions[0].status = model::Status::ungraded;
  result.submissions[0].reason = "the disk is full";
  EXPECT_THAT(report_of(result), HasSubstr("Ungraded: the disk is full"));
  EXPECT_THAT(report_of(result), Not(HasSubstr("Score")));
}

TEST(TerminalClassReport, HasALineForEachSubmission) {
  model::Result result = sample_result();
  result.submissions.push_back({.id = "student-02", .score = 40, .max_score = 40});
  result.submissions.push_back(
      {.id = "student-03", .status = model::Status::ungraded, .reason = "uses cuBLAS"});
  EXPECT_EQ(terminal_class_report(result), R"(histogram: Histogram
3 submissions on the virtual GPU (cpu back end)

  student-01      5/40  shared-race at line 4, crash at line 31337, wrong-answer
  student-02     40/40
  student-03  ungraded  uses cuBLAS

Not measured, and left out of the maximum: 20 points (needs a real GPU).
Commonest faults: crash (1), shared-race (1), wrong-answer (1)
2 graded, 1 ungraded; 1 with full marks; median score 22.5
)");
}

}  // namespace
}  // namespace warpgrade::report
