// The engine on PTX alone, so that the sanitized build covers it too.

#include "vgpu/device/engine/device.h"

#include <gmock/gmock.h>

#include <cstring>

namespace warpgrade::vgpu {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr uint32_t kCells = 64;

/// The body starts with the thread in %r0, and the addresses of its own cells in %rd1 (global) and
/// %rd3 (shared). %rd0 and %rd2 are those of cell 0.
std::string kernel_with(const std::string& body) {
  return R"(.version 7.5
.target sm_80
.address_size 64
.visible .entry k(.param .u64 cells) {
  .reg .pred %p<2>;
  .reg .b32 %r<8>;
  .reg .b64 %rd<8>;
  .shared .align 4 .b8 tile[256];
  mov.u32 %r0, %tid.x;
  mul.wide.u32 %rd7, %r0, 4;
  ld.param.u64 %rd0, [cells];
  add.s64 %rd1, %rd0, %rd7;
  mov.u64 %rd2, tile;
  add.s64 %rd3, %rd2, %rd7;
)" + body +
         "\nret;\n}\n";
}

class Engine : public testing::Test {
 protected:
  LaunchStatus run(const std::string& body, uint32_t blocks = 1) {
    const KernelInfo* kernel = device.find_kernel(device.load(kernel_with(body)), "k");
    std::memset(buffer.state, kByteSet, buffer.size);
    const std::array<void*, 1> arguments{&buffer.address};
    return device.launch({kernel, {blocks, 1, 1}, {kCells, 1, 1}, 0, arguments}).status;
  }

  uint32_t cell(size_t index) const { return reinterpret_cast<uint32_t*>(buffer.bytes)[index]; }

  std::vector<Kind> kinds() const {
    std::vector<Kind> all;
    for (const Finding& finding : log.findings()) all.push_back(finding.kind);
    return all;
  }

  FindingLog log;
  Device device{log, {.instruction_budget = 100'000}};
  Buffer& buffer = *device.memory().allocate(BufferKind::device, uint64_t{kCells} * 4, {});
};

std::string reversal(const std::string& barrier) {
  return "st.shared.u32 [%rd3], %r0;" + barrier +
         "sub.s64 %rd4, %rd2, %rd7; ld.shared.u32 %r1, [%rd4+252]; st.global.u32 [%rd1], %r1;";
}

TEST_F(Engine, ABarrierOrdersTheWarpsOfABlock) {
  EXPECT_EQ(run(reversal("bar.sync 0;")), LaunchStatus::completed);
  EXPECT_EQ(cell(0), 63);
  EXPECT_EQ(cell(63), 0);
  EXPECT_THAT(kinds(), IsEmpty());
}

TEST_F(Engine, WithoutItTheyRace) {
  run(reversal(""));
  EXPECT_THAT(kinds(), testing::Contains(Kind::shared_race));
}

TEST_F(Engine, DivergentLanesMeetAgain) {
  run(R"(mov.u32 %r1, 0;
         mov.u32 %r2, 0;
  again: setp.ge.u32 %p0, %r2, %r0;
         @%p0 bra done;
         add.s32 %r2, %r2, 1;
         add.s32 %r1, %r1, %r2;
         bra again;
  done:  st.global.u32 [%rd1], %r1;)");
  EXPECT_EQ(cell(4), 10);
  EXPECT_EQ(cell(63), 2016);
  EXPECT_EQ(device.kernel_profiles().at(0).counters.global_store_requests, 2);
}

TEST_F(Engine, AtomicsOfAllBlocksAddUp) {
  run("atom.global.add.u32 %r1, [%rd0], 1;", 3);
  EXPECT_EQ(cell(0), 3 * kCells);
  EXPECT_THAT(kinds(), IsEmpty());
}

TEST_F(Engine, PlainUpdatesOfTwoBlocksRaceThoughTheyRunInTurn) {
  run("ld.global.u32 %r1, [%rd1]; add.s32 %r1, %r1, 1; st.global.u32 [%rd1], %r1;", 2);
  EXPECT_EQ(cell(0), 2);
  EXPECT_THAT(kinds(), testing::Each(Kind::global_race));
  EXPECT_EQ(std::ranges::count(log.findings(), Severity::error, &Finding::severity), 1);
}

TEST_F(Engine, AStoreJustPastABufferIsDroppedAndReported) {
  EXPECT_EQ(run("st.global.u32 [%rd1+4], %r0;"), LaunchStatus::completed);
  EXPECT_EQ(cell(63), 62);
  ASSERT_THAT(kinds(), ElementsAre(Kind::out_of_bounds));
  EXPECT_EQ(log.findings()[0].thread->thread[0], 63);
}

TEST_F(Engine, AWideAccessOverTheEndOfABufferStillReachesItsLastCells) {
  buffer.size -= 4;
  run(R"(setp.ne.u32 %p0, %r0, 7;
         @%p0 bra done;
         st.global.v2.u32 [%rd0+248], {%r0, %r0};
         ld.global.v4.u32 {%r1, %r2, %r3, %r4}, [%rd0+240];
         st.global.u32 [%rd0], %r3;
  done:)");
  EXPECT_EQ(cell(62), 7);
  EXPECT_EQ(cell(0), 7);
  EXPECT_THAT(kinds(), testing::AllOf(testing::Not(IsEmpty()), testing::Each(Kind::out_of_bounds)));
}

TEST_F(Engine, AWideAccessOverTheEndOfASharedArrayStillReachesItsLastCells) {
  run(R"(.shared .align 16 .b8 three[12];
         setp.ne.u32 %p0, %r0, 7;
         @%p0 bra done;
         st.shared.v4.u32 [three], {%r0, %r0, %r0, %r0};
         ld.shared.v2.u32 {%r1, %r2}, [three+8];
         st.global.u32 [%rd0], %r1;
  done:)");
  EXPECT_EQ(cell(0), 7);
  EXPECT_THAT(kinds(), testing::AllOf(testing::Not(IsEmpty()), testing::Each(Kind::out_of_bounds)));
}

TEST_F(Engine, AnUnsetValueIsHarmlessUntilItIsUsed) {
  run("ld.shared.u32 %r1, [%rd3]; add.s32 %r1, %r1, 1; st.global.u32 [%rd1], %r0;");
  EXPECT_THAT(kinds(), IsEmpty());
}

TEST_F(Engine, AnUnsetValueInGlobalMemoryIsAnErrorOnlyIfTheHostUsesIt) {
  run("ld.shared.u32 %r1, [%rd3]; add.s32 %r1, %r1, 1; st.global.u32 [%rd1], %r1;");
  ASSERT_THAT(kinds(), ElementsAre(Kind::uninitialized_read));
  EXPECT_EQ(log.findings()[0].severity, Severity::warning);
  const std::optional<Finding> on_use = device.blame_unset(buffer, 8, 4);
  ASSERT_TRUE(on_use);
  EXPECT_EQ(on_use->severity, Severity::error);
}

TEST_F(Engine, TheBudgetEndsALoop) {
  EXPECT_EQ(run("again: add.s32 %r0, %r0, 1; bra again;"), LaunchStatus::out_of_budget);
  EXPECT_THAT(kinds(), ElementsAre(Kind::timeout));
}

}  // namespace
}  // namespace warpgrade::vgpu
