// Timing through the real `grade`, on a real GPU.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <csignal>
#include <future>

#include "backend/nvidia/speed/gpus.h"
#include "backend/nvidia/speed/probe/protocol.h"
#include "backend/recipes.h"
#include "channel/writer.h"
#include "compile/toolchain.h"
#include "formats/data_file.h"
#include "lab/case_data.h"
#include "lab/catalog.h"
#include "support/grade.h"

namespace warpgrade::test {
namespace {

using testing::HasSubstr;

/// At least 10 ms of work, where the histogram takes well under 1 ms on a large card.
constexpr std::string_view kDawdles = "#define SIDE_STREAM_STEPS 10000000\n";

class GpuSpeed : public testing::Test {
 protected:
  void SetUp() override {
    if (const auto missing = compile::missing_for(compile::Target::gpu)) GTEST_SKIP() << *missing;
    // Its many short runs would each queue behind another test's timing.
    work_.environment["WARPGRADE_COMPUTE_SANITIZER"] = "none";
    work_.write("timed/lab.yaml", read_file(here_ / "lab.yaml"));
    work_.write("timed/generate.cpp", read_file(source_dir() / "labs/histogram/generate.cpp"));
    work_.write("timed/baseline.cu", read_file(here_ / "program.cu"));
  }

  void hand_in(std::string_view defines) const {
    work_.write("program.cu", std::string(defines) + read_file(here_ / "program.cu"));
  }

  /// The speed entries, of a program that must pass the ordinary test.
  Json grade_speed() const {
    const Words arguments{"./timed", "program.cu", "--backend", "gpu", "--json", "-", "--no-cache"};
    const Outcome outcome = work_.grade(arguments);
    EXPECT_EQ(named(outcome.submission()["tests"], "small")["verdict"], "passed") << outcome;
    return outcome.submission()["speed"];
  }

  Json time_with(std::string_view defines) const {
    hand_in(defines);
    return grade_speed().at(0);
  }

  static void expect_refused(const Json& speed, const std::string& words) {
    EXPECT_EQ(speed["score"], 0) << speed;
    EXPECT_EQ(speed["max_score"], 10) << speed;
    EXPECT_THAT(speed.value("note", ""), HasSubstr(words));
  }

  const fs::path here_ = source_dir() / "tests/gpu_speed";
  Workspace work_;
};

TEST_F(GpuSpeed, EveryLabsBaselineCompiles) {
  for (const fs::path& folder : lab::lab_folders({source_dir() / "labs"})) {
    const lab::Lab lab = lab::load_lab(folder);
    for (const lab::SpeedTest& test : lab.speed) {
      if (test.baseline.empty()) continue;
      compile::Request request{compile::Target::gpu, {{"baseline.cu", read_file(test.baseline)}}};
      request.supplied = lab.assignment.supplied;
      const compile::Build build = backend::build(request);
      EXPECT_TRUE(build.program) << test.baseline << '\n' << build.log;
    }
  }
}

TEST_F(GpuSpeed, TenGradingsAtOnceAgreeWithinThreePercent) {
  hand_in("");
  std::vector<std::future<Json>> gradings(10);
  for (auto& grading : gradings) {
    grading = std::async(std::launch::async, [this] { return grade_speed().at(0); });
  }
  std::vector<double> shares;
  for (auto& grading : gradings) {
    const Json speed = grading.get();
    ASSERT_EQ(speed["score"], 10) << speed;
    EXPECT_LT(speed["rate"], speed["limit_rate"]);
    shares.push_back(speed["baseline_seconds"].get<double>() / speed["seconds"].get<double>());
    fmt::print("{} s, share {:.4f}\n", speed["seconds"].dump(), shares.back());
  }
  EXPECT_LT(std::ranges::max(shares) / std::ranges::min(shares), 1.03);
}

TEST_F(GpuSpeed, WorkOnASideStreamIsCounted) {
  const Json speed = time_with(kDawdles);
  EXPECT_EQ(speed["verdict"], "passed") << speed;
  EXPECT_GT(speed["seconds"], 0.01) << speed;
}

TEST_F(GpuSpeed, AForgedClockChangesNoTime) {
  const Json speed = time_with("#define FORGED_CLOCK\n" + std::string(kDawdles));
  EXPECT_GT(speed["seconds"], 0.01) << speed;
  EXPECT_EQ(speed["score"], 0) << speed;
}

TEST_F(GpuSpeed, AForgedTimingRecordEarnsNothing) {
  std::string escaped;
  for (const unsigned char byte :
       channel::encode(channel::NamedRecord{speed::kProbeTimes, {{"kernel_ns", "200000"}}})) {
    escaped += fmt::format("\\{:03o}", byte);
  }
  expect_refused(time_with(fmt::format("#define FORGED_RECORD \"{}\"\n", escaped)), "of its own");
}

TEST_F(GpuSpeed, AStoredAnswerEarnsNothing) {
  // The right answer for the only seed that a student could work out.
  const lab::Lab lab = lab::load_lab(work_.path() / "timed");
  const lab::Case& test = lab.speed.front().test;
  const lab::CaseData data =
      lab::generate_case(lab, test, test.seed, work_.path() / "in", work_.path() / "out");
  const formats::Array answer = formats::read_array(data.expected[0], formats::ElementType::uint8);
  std::string defines = "#define STORED_ANSWER ";
  for (const unsigned char bin : answer.bytes()) defines += fmt::format("{},", bin);
  expect_refused(time_with(defines + "\n"), "wrong-answer");
}

TEST_F(GpuSpeed, WorkMovedToTheHostEarnsNothing) {
  expect_refused(time_with("#define HOST_COUNTS\n#define TOKEN_KERNEL\n"), "moved to the host");
}

TEST_F(GpuSpeed, HostWorkBesideAPlausibleKernelEarnsNothing) {
  expect_refused(time_with("#define HOST_COUNTS\n"), "with no kernel run");
}

TEST_F(GpuSpeed, AHungKernelCostsOnlyItsOwnTest) {
  work_.write("timed/lab.yaml",
              work_.read("timed/lab.yaml") + "  - {name: next, params: {n: 99}}\n");
  hand_in("#define SIDE_STREAM_STEPS 1000000000000000\n");
  const Json entries = grade_speed();
  expect_refused(named(entries, "large"), "timeout");
  EXPECT_EQ(named(entries, "next")["verdict"], "passed") << entries;
}

TEST_F(GpuSpeed, ABusyCardIsFlaggedAndNotScored) {
  const compile::Build neighbour = backend::build(
      {.target = compile::Target::gpu,
       .files = {{"neighbour.cu",
                  "__global__ void spin() { for (long t = clock64(); clock64() < t + 1e8;) {} }\n"
                  "int main() { for (int i = 0; i < 2000; ++i) spin<<<1, 1>>>();"
                  "  return cudaDeviceSynchronize(); }\n"}}});
  ASSERT_TRUE(neighbour.program) << neighbour.log;
  hand_in("");

  // Other gradings are kept off the card, and this one gets locks of its own.
  const auto lease = speed::GpuLease::exclusive(compile::find_gpus());
  work_.environment["CUDA_VISIBLE_DEVICES"] = lease.gpu().uuid;
  work_.environment["WARPGRADE_GPU_LOCKS"] = work_.path();
  const pid_t running = work_.start({neighbour.program->executable}, work_.path());
  Json speed;
  EXPECT_NO_THROW(speed = grade_speed().at(0));
  kill(running, SIGKILL);
  Workspace::wait_for(running);

  EXPECT_EQ(speed["max_score"], 0) << speed;
  EXPECT_THAT(speed.value("flag", ""), HasSubstr("using the card"));
}

}  // namespace
}  // namespace warpgrade::test
