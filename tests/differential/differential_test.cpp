// Runs the programs in programs/ on the virtual GPU, and compares what they print with what they
// printed on an H100. `record` makes the files in h100/; programs/probe.h explains their lines.
// Those of toolkit, cccl, callbacks and rulings are from an H200, which has the same architecture.

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <set>
#include <sstream>

#include "support/grade.h"

namespace warpgrade::test {
namespace {

const fs::path kHere = source_dir() / "tests/differential";

Words lines_of(const std::string& text) {
  Words lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

Words recorded(const std::string& name) {
  std::string text = read_file(kHere / "h100" / (name + ".txt"));
  // NVIDIA's header renames cuBLAS's routines by macros, which shows in the lines' names.
  for (size_t at = 0; (at = text.find("_v2(", at)) != std::string::npos;) text.erase(at, 3);
  return lines_of(text);
}

Outcome run_program(const std::string& name, const Words& options = {}) {
  Words arguments{"run", kHere / "programs" / (name + ".cu"), "--backend", "cpu"};
  arguments.insert(arguments.end(), options.begin(), options.end());
  return Workspace().grade(arguments);
}

struct Samples {
  std::string name;
  int bits = 0;
  double ulps = 0;
  double absolute = 0;
  std::vector<uint64_t> values;

  explicit Samples(const std::string& line) {
    std::istringstream words(line);
    std::string mark;
    words >> name >> mark >> bits >> ulps >> absolute >> std::hex;
    for (uint64_t value = 0; words >> value;) values.push_back(value);
  }

  double number(uint64_t value) const {
    return bits == 64 ? std::bit_cast<double>(value)
                      : std::bit_cast<float>(static_cast<uint32_t>(value));
  }

  bool agree(uint64_t a, uint64_t b) const {
    if (!std::isfinite(number(a)) || !std::isfinite(number(b))) return a == b;
    // Floats of one sign are ordered as their bits are.
    return std::abs(number(a) - number(b)) <= absolute ||
           static_cast<double>(std::max(a, b) - std::min(a, b)) <= ulps;
  }
};

void expect_within_bounds(const Samples& ours, const Samples& real) {
  ASSERT_EQ(ours.name, real.name);
  ASSERT_EQ(ours.values.size(), real.values.size()) << real.name;
  ASSERT_FALSE(real.values.empty()) << real.name;
  for (size_t i = 0; i < real.values.size(); ++i) {
    EXPECT_TRUE(ours.agree(ours.values[i], real.values[i]))
        << std::setprecision(17) << real.name << ", thread " << i << ": "
        << ours.number(ours.values[i]) << " here, " << real.number(real.values[i])
        << " on the H100";
  }
}

void expect_agreement(const Words& ours, const Words& real) {
  ASSERT_EQ(ours.size(), real.size());
  ASSERT_FALSE(real.empty());
  for (size_t i = 0; i < real.size(); ++i) {
    // PTX defines true as 1.0 here, as we do. The H100's run gave the integer 1.
    if (real[i].starts_with("set.lt.f16.f16 ")) continue;
    if (real[i].find(" ~ ") == std::string::npos) {
      EXPECT_EQ(ours[i], real[i]);
    } else {
      expect_within_bounds(Samples(ours[i]), Samples(real[i]));
    }
  }
}

class DeviceCode : public testing::TestWithParam<std::string> {};

TEST_P(DeviceCode, AgreesWithTheH100) {
  const Outcome outcome = run_program(GetParam());
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  expect_agreement(lines_of(outcome.out), recorded(GetParam()));
}

INSTANTIATE_TEST_SUITE_P(Differential, DeviceCode,
                         testing::Values("instructions", "library", "threads", "cccl"),
                         [](const auto& each) { return each.param; });

TEST(Differential, CallsReturnTheH100sCodes) {
  expect_agreement(lines_of(run_program("api").out), recorded("api"));
}

// One call of cuBLASLt is wrong on purpose.
TEST(Differential, LibrariesAgreeWithTheGpu) {
  expect_agreement(lines_of(run_program("toolkit").out), recorded("toolkit"));
  const Json findings = run_program("toolkit", {"--json", "-"}).submission()["findings"];
  ASSERT_EQ(findings.size(), 1) << findings.dump(1);
  EXPECT_EQ(findings[0]["kind"], "api-error");
}

TEST(Differential, LibrariesReturnTheGpusCodes) {
  expect_agreement(lines_of(run_program("toolkit", {"--", "refusals"}).out), recorded("refusals"));
}

TEST(Differential, FaultsOfKernelsStickAsOnTheH100) {
  Words ours;
  for (const std::string fault : {"assert", "trap", "illegal", "misaligned"}) {
    for (const std::string& line : lines_of(run_program("api", {"--", fault}).out))
      ours.push_back(fault + ":" + line);
  }
  expect_agreement(ours, recorded("faults"));
}

TEST(Differential, CallsInsideACallbackReturnTheGpusCodes) {
  expect_agreement(lines_of(run_program("callbacks").out), recorded("callbacks"));
}

// What fails on the GPU fails here too, or gets a finding. What works there costs no points.
TEST(Differential, RulingsMatchWhatTheGpuDoes) {
  // They break WMMA's documented preconditions, and the same tiles fail in shared memory.
  const std::set<std::string> works_by_luck{"stride_global 20", "start_global 4"};
  const Words lines = recorded("rulings");
  ASSERT_EQ(lines.size(), 39);
  for (const std::string& line : lines) {
    std::string name;
    std::string number;
    std::string result;
    std::istringstream(line) >> name >> number >> result;
    const Outcome ours = run_program("rulings", {"--json", "-", "--", name, number});
    const bool fails_here = ours.err.starts_with("fails");
    if (result.starts_with("fails")) {
      EXPECT_TRUE(fails_here || !ours.submission()["findings"].empty()) << line;
    } else {
      EXPECT_FALSE(fails_here) << line;
      EXPECT_EQ(ours.status, works_by_luck.count(name + " " + number)) << line;
    }
  }
}

TEST(Differential, SectorsAreWithinFivePercentOfNsightCompute) {
  const Json kernels = run_program("sectors", {"--json", "-"}).submission()["profile"]["kernels"];
  const Words measured = recorded("sectors");
  ASSERT_EQ(measured.size(), 12);
  for (const std::string& line : measured) {
    std::string kernel;
    std::string counter;
    double count = 0;
    std::istringstream(line) >> kernel >> counter >> count;
    EXPECT_NEAR(named(kernels, kernel)["counters"].at(counter).get<double>(), count, 0.05 * count)
        << line;
  }
}

}  // namespace
}  // namespace warpgrade::test
