// logs/ holds real output: compute-sanitizer 13.0 on an H100, and Oclgrind 21.10.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "backend/outside_checkers.h"

namespace warpgrade::backend {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::string sample(const std::string& name) {
  return read_file(fs::path(WARPGRADE_SOURCE_DIR) / "tests/backend" / name);
}

/// "error shared-race 19 20", in order.
std::vector<std::string> summaries(const std::vector<Finding>& findings) {
  std::vector<std::string> lines;
  for (const Finding& finding : findings) {
    std::string& line = lines.emplace_back(
        fmt::format("{} {} {}", finding.severity == Severity::error ? "error" : "warning",
                    name_of(finding.kind), finding.place.line));
    for (const Related& related : finding.related) line += fmt::format(" {}", related.place.line);
  }
  return lines;
}

std::vector<Finding> from_sanitizer(const std::string& log) {
  const std::vector<source::SourceFile> sources{{"other_faults.cu", ""}, {"src/faults.cu", ""}};
  return read_compute_sanitizer_log(sample("logs/" + log + ".log"), sources);
}

TEST(ComputeSanitizer, GivesAStrayReadItsLineThreadAndBuffer) {
  const std::vector<Finding> findings = from_sanitizer("memcheck-past-the-end");
  ASSERT_THAT(summaries(findings), ElementsAre("error out-of-bounds 5"));
  EXPECT_EQ(findings[0].place.file, "src/faults.cu");
  EXPECT_EQ(findings[0].message, "a 4-byte read of global memory is out of bounds");
  EXPECT_EQ(findings[0].thread, (ThreadPosition{"past_the_end", {0, 0, 0}, {63, 0, 0}}));
  EXPECT_EQ(findings[0].buffer, (BufferDescription{"device buffer", 256}));
}

TEST(ComputeSanitizer, NamesEachKindOnce) {
  const auto found = [](const char* log) { return summaries(from_sanitizer(log)); };
  EXPECT_THAT(found("memcheck-past-shared"), ElementsAre("error out-of-bounds 11"));
  EXPECT_THAT(found("memcheck-misaligned"), ElementsAre("error misaligned 15"));
  EXPECT_THAT(found("memcheck-bad-calls"),
              ElementsAre("error bad-launch 61", "error api-error 62", "warning leak 51"));
  EXPECT_THAT(found("racecheck-race"), ElementsAre("error shared-race 19 20"));
  EXPECT_THAT(found("initcheck-unset"), ElementsAre("error uninitialized-read 40"));
  EXPECT_THAT(found("synccheck-bad-mask"), ElementsAre("error divergent-barrier 43"));
  EXPECT_EQ(from_sanitizer("initcheck-unset").at(0).count, 2);
}

TEST(ComputeSanitizer, AtMostWarnsOfHarmlessHabits) {
  EXPECT_THAT(summaries(from_sanitizer("racecheck-harmless")),
              ElementsAre("warning warp-synchronous 28 28"));
  EXPECT_THAT(from_sanitizer("synccheck-harmless"), IsEmpty());
}

TEST(ComputeSanitizer, OnlyWarnsOfWhatALibraryDoes) {
  const std::vector<source::SourceFile> sources{{"a.cu", ""}};
  EXPECT_THAT(summaries(read_compute_sanitizer_log(
                  "========= Uninitialized __global__ memory read of size 4 bytes\n"
                  "=========     at cub::load()+0x60 in block_load.cuh:107\n"
                  "=========         Host Frame: main in a.cu:9 [0x8e20] in program\n",
                  sources)),
              ElementsAre("warning uninitialized-read 9"));
}

TEST(Oclgrind, FindsItsLinesInAKernelFileOrInTheHostProgram) {
  const std::string log = sample("logs/oclgrind.log");
  const std::vector<source::SourceFile> file{{"faults.cl", sample("faults.cl")}};
  const std::vector<Finding> findings = read_oclgrind_log(log, file);
  EXPECT_THAT(summaries(findings),
              testing::IsSupersetOf({"error out-of-bounds 8", "error divergent-barrier 10",
                                     "error shared-race 6 5", "error global-race 7 7"}));
  EXPECT_THAT(summaries(findings), testing::Not(testing::Contains("warning uninitialized-read 6")));

  const std::vector<source::SourceFile> host{
      {"main.cpp", "clSetKernelArg();\n\nconst char* source = R\"(\n" + sample("faults.cl")}};
  EXPECT_THAT(summaries(read_oclgrind_log(log, host)),
              testing::IsSupersetOf({"error shared-race 9 8", "warning api-error 1"}));
}

}  // namespace
}  // namespace warpgrade::backend
