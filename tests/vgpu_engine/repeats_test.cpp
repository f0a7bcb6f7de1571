// Whether a launch is run or replayed must not show, except in the budget.

#include <gmock/gmock.h>

#include <cstring>
#include <numeric>

#include "vgpu/device/engine/device.h"

namespace warpgrade::vgpu {
namespace {

constexpr uint32_t kRepeatedCells = 256;
constexpr int kRepeatedLaunches = 12;

/// A device with a kernel that works long on `in[i]`, at %rd2, and leaves the result in %r3 for
/// `ending`. %rd3 is the address of `out[i]`. The last argument is never read.
class RepeatingDevice {
 public:
  explicit RepeatingDevice(const std::string& ending, const DeviceOptions& options = {})
      : device(log, options) {
    upload(0);
    const int unit = device.load(R"(.version 7.5
.target sm_80
.address_size 64
.visible .entry k(.param .u64 in, .param .u64 out, .param .u32 unused) {
  .reg .pred %p<2>;
  .reg .b32 %r<8>;
  .reg .b64 %rd<5>;
  ld.param.u64 %rd0, [in];
  ld.param.u64 %rd1, [out];
  mov.u32 %r1, %tid.x;
  mul.wide.u32 %rd4, %r1, 4;
  add.u64 %rd2, %rd0, %rd4;
  add.u64 %rd3, %rd1, %rd4;
  ld.global.u32 %r3, [%rd2];
  mov.u32 %r4, 0;
again: mad.lo.u32 %r3, %r3, 3, %r4; add.u32 %r4, %r4, 1; setp.lt.u32 %p0, %r4, 2000; @%p0 bra again;
)" + ending + "\nret;\n}\n");
    kernel_ = device.find_kernel(unit, "k");
  }

  void upload(uint32_t first) {
    auto* cells = reinterpret_cast<uint32_t*>(in.bytes);
    std::iota(cells, cells + kRepeatedCells, first);
    std::fill_n(in.state, in.size, kByteSet | kByteFromHost);
  }

  void clear(int value) {
    std::memset(out.bytes, value, out.size);
    std::fill_n(out.state, out.size, kByteSet);
  }

  LaunchResult launch(uint32_t unused = 0) {
    const std::array<void*, 3> arguments{&in.address, &out.address, &unused};
    return device.launch({kernel_, {1, 1, 1}, {kRepeatedCells, 1, 1}, 0, arguments});
  }

  /// Memory with its states, and the findings with their counts.
  std::string everything() const {
    std::string seen = std::to_string(device.input_bytes_read());
    for (const Buffer* buffer : {&in, &out}) {
      if (buffer->freed()) continue;
      seen.append(reinterpret_cast<const char*>(buffer->bytes), buffer->size);
      seen.append(reinterpret_cast<const char*>(buffer->state), buffer->size);
    }
    for (const Finding& finding : log.findings())
      seen += finding.message + std::to_string(finding.count);
    return seen;
  }

  FindingLog log;
  Device device;
  Buffer& in = *device.memory().allocate(BufferKind::device, uint64_t{kRepeatedCells} * 4, {});
  Buffer& out = *device.memory().allocate(BufferKind::device, uint64_t{kRepeatedCells} * 4, {});

 private:
  const KernelInfo* kernel_ = nullptr;
};

using Between = std::function<void(RepeatingDevice&, int launch)>;

const std::string kPlainStore = "st.global.u32 [%rd3], %r3;";
const std::string kScatteredStore =
    "and.b32 %r5, %r1, 1; setp.eq.u32 %p1, %r5, 0; @%p1 st.global.u32 [%rd3], %r3;";
const std::string kAtomicSum = "red.global.add.u32 [%rd1], %r3;";
const std::string kInPlace = "st.global.u32 [%rd2], %r3;";
const std::string kWarned = "st.global.u32 [%rd1], 1;" + kInPlace;
const std::string kOverrun = "st.global.u32 [%rd3+4], %r3;";
const std::string kUnsetCopy = "ld.global.u32 %r5, [%rd3]; st.global.u32 [%rd2], %r5;";
const std::string kClocked = "mov.u32 %r5, %clock; st.global.u32 [%rd3], %r5;";

void do_nothing(RepeatingDevice&, int) {}
void clear_results(RepeatingDevice& gpu, int) { gpu.clear(0); }
void upload_again(RepeatingDevice& gpu, int) { gpu.upload(0); }

/// Whether the budget of seven launches suffices for them all.
bool is_replayed(const std::string& ending, const Between& between, bool is_limit = false) {
  const uint64_t budget = 7 * RepeatingDevice(ending).launch().instructions;
  RepeatingDevice gpu(ending, {.instruction_budget = budget, .budget_is_limit = is_limit});
  for (int launch = 0; launch < kRepeatedLaunches; ++launch) {
    between(gpu, launch);
    if (gpu.launch().status != LaunchStatus::completed) return false;
  }
  return true;
}

TEST(Repeats, LeaveWhatRunningThemWould) {
  const std::vector<Between> betweens{
      do_nothing,
      clear_results,
      upload_again,
      [](RepeatingDevice& gpu, int launch) { gpu.upload(0), gpu.clear(launch / 4); },
      [](RepeatingDevice& gpu, int launch) { gpu.upload(launch / 4), gpu.clear(0); },
      [](RepeatingDevice& gpu, int launch) {
        gpu.in.bytes[gpu.in.size - 1] = std::byte(launch / 5);
      },
      [](RepeatingDevice& gpu, int launch) { gpu.in.state[8] = gpu.in.state[11] = launch < 6; },
      [](RepeatingDevice& gpu, int launch) {
        if (launch == 6) gpu.device.memory().release(gpu.in, {});
      }};
  for (const std::string& ending : {kPlainStore, kScatteredStore, kAtomicSum, kInPlace, kWarned,
                                    kOverrun, kUnsetCopy, kClocked}) {
    for (size_t index = 0; index < betweens.size(); ++index) {
      SCOPED_TRACE(ending + std::to_string(index));
      RepeatingDevice same(ending);
      RepeatingDevice varied(ending);
      for (int launch = 0; launch < kRepeatedLaunches; ++launch) {
        betweens[index](same, launch);
        betweens[index](varied, launch);
        ASSERT_TRUE(same.launch().figures == varied.launch(launch).figures);
        ASSERT_TRUE(same.everything() == varied.everything()) << launch;
      }
      EXPECT_TRUE(same.device.kernel_profiles() == varied.device.kernel_profiles());
    }
  }
}

TEST(Repeats, SpareTheDefaultBudget) {
  EXPECT_TRUE(is_replayed(kPlainStore, do_nothing));
  EXPECT_TRUE(is_replayed(kScatteredStore, clear_results));
  EXPECT_TRUE(is_replayed(kAtomicSum, clear_results));
  EXPECT_TRUE(is_replayed(kInPlace, upload_again));
  EXPECT_TRUE(is_replayed(kWarned, upload_again));
}

TEST(Repeats, AreRunIfTheyCouldDifferOrALabCountsThem) {
  EXPECT_FALSE(is_replayed(kPlainStore, do_nothing, true));
  for (const std::string& ending : {kInPlace, kOverrun, kClocked})
    EXPECT_FALSE(is_replayed(ending, do_nothing)) << ending;
}

TEST(Repeats, UseUpTheBudgetInTheEnd) {
  RepeatingDevice gpu(kPlainStore, {.instruction_budget = 1'000'000, .budget_is_limit = false});
  int launches = 0;
  while (launches < 1000 && gpu.launch().status == LaunchStatus::completed) ++launches;
  EXPECT_LT(launches, 100);
}

}  // namespace
}  // namespace warpgrade::vgpu
