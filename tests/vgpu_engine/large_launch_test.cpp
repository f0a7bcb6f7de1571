// Launches that cannot finish: too large is ungraded, endless is a timeout, and neither takes long.

#include <gmock/gmock.h>

#include "vgpu/device/engine/device.h"

namespace warpgrade::vgpu {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class LargeLaunch : public testing::Test {
 protected:
  static constexpr uint64_t kBudget = 20'000'000;

  /// One warp a block. %r0 holds the block's number, %r1 zero, and %rd0 the address of 16 zeros.
  LaunchResult run(const std::string& body, uint32_t blocks, bool is_limit = false) {
    Device device(log, {.instruction_budget = kBudget, .budget_is_limit = is_limit});
    Buffer& zeros = *device.memory().allocate(BufferKind::device, 64, {});
    std::fill_n(zeros.state, zeros.size, kByteSet);
    const int unit = device.load(R"(.version 7.5
.target sm_80
.address_size 64
.visible .entry k(.param .u64 zeros) {
  .reg .pred %p<2>;
  .reg .b32 %r<8>;
  .reg .b64 %rd<2>;
  ld.param.u64 %rd0, [zeros];
  mov.u32 %r0, %ctaid.x;
  mov.u32 %r1, 0;
)" + body + "\ndone: ret;\n}\n");
    const std::array<void*, 1> arguments{&zeros.address};
    return device.launch({device.find_kernel(unit, "k"), {blocks, 1, 1}, {32, 1, 1}, 0, arguments});
  }

  std::vector<Kind> kinds() const {
    std::vector<Kind> all;
    for (const Finding& finding : log.findings()) all.push_back(finding.kind);
    return all;
  }

  static std::string count_to(int laps) {
    return "again: add.u32 %r1, %r1, 1; setp.lt.u32 %p0, %r1, " + std::to_string(laps) +
           "; @%p0 bra again;";
  }

  FindingLog log;
};

TEST_F(LargeLaunch, IsGivenUpEarlyWithItsSize) {
  EXPECT_LT(run(count_to(100), 1'000'000).instructions, kBudget / 4);
  ASSERT_THAT(kinds(), ElementsAre(Kind::unsupported));
  EXPECT_THAT(log.findings()[0].message,
              HasSubstr("1,000,000 blocks of 32 threads, needs about 3"));
}

TEST_F(LargeLaunch, StillShowsTheFaultOfItsLastBlock) {
  run(count_to(100) + "setp.eq.u32 %p1, %r0, 999999; @%p1 ld.global.u32 %r2, [%rd0+64];",
      1'000'000);
  EXPECT_THAT(kinds(), ElementsAre(Kind::out_of_bounds, Kind::unsupported));
}

TEST_F(LargeLaunch, RunsEachBlockOnceIfOnlyTheFirstAreHeavy) {
  const LaunchResult result =
      run("setp.ge.u32 %p1, %r0, 20; @%p1 bra done;" + count_to(30'000), 5000);
  EXPECT_EQ(result.status, LaunchStatus::completed);
  EXPECT_EQ(result.figures.blocks, 5000);
}

TEST_F(LargeLaunch, IsATimeoutUnderALabsOwnLimit) {
  EXPECT_EQ(run(count_to(100), 1'000'000, true).status, LaunchStatus::out_of_budget);
  EXPECT_THAT(kinds(), ElementsAre(Kind::timeout));
}

TEST_F(LargeLaunch, AnEndlessLoopIsKnownForOneWhateverElseItComputes) {
  const LaunchResult result = run(
      "again: add.u32 %r2, %r2, 1; atom.global.add.u32 %r3, [%rd0], 1;"
      "and.b32 %r4, %r2, 1; setp.eq.u32 %p1, %r4, 0; @%p1 add.u32 %r5, %r5, %r2;"
      "add.u32 %r1, %r1, 24; and.b32 %r1, %r1, 4095; setp.lt.u32 %p0, %r1, 5000; @%p0 bra again;",
      1'000'000);
  EXPECT_LT(result.instructions, kBudget / 10);
  ASSERT_THAT(kinds(), ElementsAre(Kind::timeout));
  EXPECT_THAT(log.findings()[0].message, HasSubstr("never ends"));
}

TEST_F(LargeLaunch, LoopsThatOnlySeemToRepeatAreLeftToEnd) {
  // An inner loop that starts afresh; a counter that moves only now and then; one kept in memory.
  for (const std::string& loop :
       {"outer: mov.u32 %r1, 0;" + count_to(50) +
            "add.u32 %r2, %r2, 1; setp.lt.u32 %p1, %r2, 10000; @%p1 bra outer;",
        std::string("again: add.u32 %r2, %r2, 1; setp.gt.u32 %p1, %r2, 300000;"
                    "@%p1 mov.u32 %r1, 1; setp.eq.u32 %p0, %r1, 0; @%p0 bra again;"),
        std::string(
            "again: atom.global.add.u32 %r3, [%rd0], 1; setp.lt.u32 %p0, %r3, 6400000;"
            "add.u32 %r5, %r5, 1; add.u32 %r5, %r5, 1; add.u32 %r5, %r5, 1; @%p0 bra again;")}) {
    EXPECT_EQ(run("mov.u32 %r2, 0;" + loop, 1).status, LaunchStatus::completed) << loop;
  }
}

}  // namespace
}  // namespace warpgrade::vgpu
