// Whatever a launch does, the number of cores must not show.

#include <gtest/gtest.h>

#include <numeric>

#include "vgpu/device/engine/device.h"

namespace warpgrade::vgpu {
namespace {

constexpr uint32_t kSharedBlocks = 200;
constexpr uint32_t kSharedCells = kSharedBlocks * 64;

struct Everything {
  std::string memory;  ///< with its states
  std::vector<std::string> findings;
  std::vector<KernelProfile> profiles;
  uint64_t input_bytes_read = 0;

  bool operator==(const Everything&) const = default;
};

/// Each thread works on its own cell, at %rd1, and then runs `ending`. %p1 holds in the last block.
std::pair<Everything, uint64_t> run_with_jobs(int jobs, const std::string& ending) {
  FindingLog log;
  Device device(log, {.jobs = jobs});
  Buffer& cells = *device.memory().allocate(BufferKind::device, uint64_t{kSharedCells} * 8, {});
  std::iota(reinterpret_cast<uint32_t*>(cells.bytes),
            reinterpret_cast<uint32_t*>(cells.bytes + cells.size), 0);
  std::fill_n(cells.state, cells.size, kByteSet | kByteFromHost);
  const int unit = device.load(R"(.version 7.5
.target sm_80
.address_size 64
.visible .entry k(.param .u64 cells) {
  .reg .pred %p<2>;
  .reg .b32 %r<8>;
  .reg .b64 %rd<4>;
  ld.param.u64 %rd0, [cells];
  mov.u32 %r0, %ctaid.x;
  mov.u32 %r1, %tid.x;
  mad.lo.u32 %r2, %r0, 64, %r1;
  mul.wide.u32 %rd2, %r2, 8;
  add.u64 %rd1, %rd0, %rd2;
  ld.global.u32 %r3, [%rd1];
  mov.u32 %r4, 0;
again: mad.lo.u32 %r3, %r3, 3, %r4; add.u32 %r4, %r4, 1; setp.lt.u32 %p0, %r4, 400; @%p0 bra again;
  st.global.u32 [%rd1], %r3;
  setp.eq.u32 %p1, %r0, 199;
)" + ending + "\nret;\n}\n");
  const std::array<void*, 1> arguments{&cells.address};
  device.launch({device.find_kernel(unit, "k"), {kSharedBlocks, 1, 1}, {64, 1, 1}, 0, arguments});
  Everything seen{std::string(reinterpret_cast<char*>(cells.bytes), cells.size) +
                      std::string(reinterpret_cast<char*>(cells.state), cells.size),
                  {},
                  device.kernel_profiles(),
                  device.input_bytes_read()};
  for (const Finding& finding : log.findings())
    seen.findings.push_back(finding.message + std::to_string(finding.count));
  return {seen, device.shared_launches()};
}

TEST(SideBySide, IndependentBlocksShareTheCores) {
  const auto [seen, shared] = run_with_jobs(3, "");
  EXPECT_EQ(shared, 1);
  EXPECT_TRUE(seen == run_with_jobs(1, "").first);
  EXPECT_EQ(seen.input_bytes_read, kSharedCells * 4);
}

TEST(SideBySide, BlocksThatMeetOrGoWrongRunInOrder) {
  for (const auto& [ending, findings] :
       std::vector<std::pair<std::string, size_t>>{{"@%p1 ld.global.u32 %r5, [%rd0];", 1},
                                                   {"@%p1 st.global.u32 [%rd1+-51200], %r3;", 1},
                                                   {"@%p1 st.global.u32 [%rd1+512], %r3;", 1},
                                                   {"setp.eq.u32 %p1, %r0, 100; @%p1 trap;", 1},
                                                   {"red.global.add.f32 [%rd0+4], %r3;", 0}}) {
    const auto [seen, shared] = run_with_jobs(3, ending);
    EXPECT_EQ(shared, 0) << ending;
    EXPECT_GE(seen.findings.size(), findings) << ending;
    EXPECT_TRUE(seen == run_with_jobs(1, ending).first) << ending;
  }
}

}  // namespace
}  // namespace warpgrade::vgpu
