// The labs' timed cases have generators and checkers of their own, and take the tuned kernels down
// paths that the ordinary cases do not. Here they are shrunk to fit the virtual GPU.

#include <gmock/gmock.h>

#include "support/grade.h"

namespace warpgrade::test {
namespace {

using testing::HasSubstr;

class TimedCases : public testing::Test {
 protected:
  void copy_lab(const std::string& name, std::string_view spec) const {
    fs::copy(source_dir() / "labs" / name, work_.path() / "small", fs::copy_options::recursive);
    work_.write("small/lab.yaml", spec);
  }

  /// Grades one of the lab's solutions, with a piece of its source replaced.
  Outcome grade_changed(const std::string& solution, std::string_view from,
                        std::string_view to) const {
    std::string source = work_.read("small/solutions/" + solution);
    work_.write(solution, source.replace(source.rfind(from), from.size(), to));
    return work_.grade_json({"./small", solution});
  }

  static std::string wrong_answer(const Outcome& outcome) {
    EXPECT_EQ(error_kinds(outcome.submission()), Words{"wrong-answer"}) << outcome;
    return outcome.submission().at("findings").at(0).at("message");
  }

  Workspace work_;
};

TEST_F(TimedCases, WholeNumberProductsCatchOneWrongCellAndHalfPrecision) {
  copy_lab("matmul", R"(
version: 1
title: Whole tiles
run: wb
generator: generate.cpp
inputs: [{file: input0.raw, type: float32}, {file: input1.raw, type: float32}]
outputs: [{file: output.raw, type: float32, compare: checker, checker: check_whole.cpp}]
cases: [{name: whole, params: {m: 256, k: 24, n: 128, values: whole, format: npy}}]
)");
  const Outcome tuned = work_.grade_json({"./small", "small/solutions/tuned.cu"});
  EXPECT_EQ(tuned.status, 0) << tuned;
  EXPECT_THAT(
      wrong_answer(grade_changed("tuned.cu", "wbSolution", "++product[128 * 9 + 5]; wbSolution")),
      HasSubstr("C[9][5] is"));
  EXPECT_THAT(wrong_answer(work_.grade_json({"./small", "small/solutions/wrong_half_inputs.cu"})),
              HasSubstr("should be exactly"));
}

TEST_F(TimedCases, AQuenchCatchesSkippedSweeps) {
  copy_lab("ising-sweep", R"(
version: 1
title: A small quench
run: function
function: run_sweeps
generator: generate.cpp
inputs: [{file: settings.txt, type: text}, {file: start.npy, type: uint32}]
outputs: [{file: samples.npy, type: uint32, compare: checker, checker: check.cpp}]
cases:
  - name: quench
    params: {rows: 256, columns: 2048, temperature: 2.0, warm_up: 0, samples: 1, sweeps: 100,
             energy: -1.65664, energy_spread: 0.0036, overlap: 0.00431, overlap_spread: 0.0015}
)");
  const Outcome tuned = work_.grade_json({"./small", "small/solutions/tuned.cu"});
  EXPECT_EQ(tuned.status, 0) << tuned;
  EXPECT_THAT(wrong_answer(grade_changed("tuned.cu", "sweep < sweeps;", "sweep < sweeps / 3;")),
              HasSubstr("after 100 sweeps, the energy"));
}

TEST_F(TimedCases, WithoutAGpuSpeedIsNotMeasuredAndCostsNothing) {
  const Outcome outcome =
      work_.grade_json({"histogram", source_dir() / "labs/histogram/solutions/tuned.cu"});
  EXPECT_EQ(outcome.status, 0) << outcome;
  const Json speed = named(outcome.submission().at("speed"), "spread-out");
  EXPECT_EQ(speed.at("verdict"), "skipped");
  EXPECT_EQ(speed.at("max_score"), 0);
  EXPECT_EQ(speed.at("unmeasured_points"), 10);
}

TEST_F(TimedCases, TheTerminalShowsEachFigureAndEachFlag) {
  Json result =
      work_.grade_json({"histogram", source_dir() / "labs/histogram/solutions/tuned.cu"}).json();
  Json& speed = result["submissions"][0]["speed"];
  speed[0].update(Json::parse(R"({"verdict": "passed", "note": "", "seconds": 0.002, "runs": 3,
      "spread": 0.004, "unit": "GFLOP/s", "rate": 49523.8, "baseline_name": "CUB",
      "baseline_seconds": 0.001, "limit_rate": 66280.7, "copy_seconds": 0.04, "to_device_rate": 4.05})"));
  speed[1]["flag"] = "the card was busy";
  work_.write("result.json", result.dump());
  const std::string shown = work_.grade({"report", "result.json", "--student", "tuned.cu"}).out;
  for (const char* line : {"kernels: 2 ms, 49,524 GFLOP/s", "median of 3 runs, spread 0.4%",
                           "CUB: 1 ms; yours has 50% of its speed", "limit: 66,281 GFLOP/s",
                           "copies: 40 ms, 4.05 GB/s in", "flagged: the card was busy"}) {
    EXPECT_THAT(shown, HasSubstr(line));
  }
}

}  // namespace
}  // namespace warpgrade::test
