#include <dlfcn.h>
#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <ctime>
#include <functional>

#include "backend/nvidia/speed/probe/cupti_interface.h"
#include "backend/nvidia/speed/probe/protocol.h"
#include "backend/nvidia/speed/probing.h"
#include "channel/reader.h"
#include "channel/writer.h"

#if __has_include(<cupti.h>)
#include <cupti.h>
#endif

namespace warpgrade::speed {
namespace {

using cupti::Activity;
using testing::HasSubstr;

template <class Argument>
void call_fake(const char* function, Argument argument) {
  void* address = dlsym(dlopen(FAKE_CUPTI, RTLD_NOW), function);
  reinterpret_cast<void (*)(Argument)>(address)(argument);
}

void card_did(cupti::Record record) { call_fake("fake_record", record); }
void kernel_ran(uint64_t start, uint64_t end) {
  card_did({.kind = Activity::concurrent_kernel, .start = start, .end = end});
}

/// Runs `program` in a child process, into which the probe is loaded as the driver would load it.
Run probed_run(const std::function<void()>& program, const char* cupti = FAKE_CUPTI) {
  const TempDir folder;
  const fs::path records = folder.path() / "channel";
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    const int descriptor = open(records.c_str(), O_WRONLY | O_CREAT, 0600);
    setenv(channel::kChannelVariable, std::to_string(descriptor).c_str(), 1);
    for (const auto& [name, value] : probe_environment(cupti))
      setenv(name.c_str(), value.c_str(), 1);
    void* library = dlopen(std::getenv(kInjectionVariable), RTLD_NOW);
    reinterpret_cast<int (*)()>(dlsym(library, "InitializeInjection"))();
    program();
    std::exit(0);
  }
  waitpid(child, nullptr, 0);
  return read_probe(channel::read_transcript(read_file(records)).records);
}

void compute_for(double seconds) {
  const std::clock_t end = std::clock() + static_cast<std::clock_t>(seconds * CLOCKS_PER_SEC);
  while (std::clock() < end) {
    for (volatile int i = 0; i < 1'000'000;) i = i + 1;
  }
}

TEST(Probe, CountsEveryStreamOnceAndNoGaps) {
  const speed::Run run = probed_run([] {
    kernel_ran(5000, 6000);
    kernel_ran(1000, 2000);
    kernel_ran(1500, 3000);  // overlaps, on another stream
    kernel_ran(1600, 1700);
  });
  ASSERT_EQ(run.ending, Ending::completed) << run.problem;
  EXPECT_DOUBLE_EQ(run.sample.kernel_seconds, 3000e-9);
}

TEST(Probe, ChargesWorkWithinTheDeviceButNotTransfers) {
  const speed::Run run = probed_run([] {
    const auto within_device = cupti::CopyKind{8};
    card_did({Activity::copy, cupti::CopyKind::to_device, 4096, 100, 600});
    card_did({.kind = Activity::memset, .start = 1000, .end = 1010});
    kernel_ran(2000, 2100);
    card_did({Activity::copy, within_device, 64, 3000, 3001});
    card_did({Activity::copy, cupti::CopyKind::to_host, 16, 4000, 4050});
  });
  EXPECT_DOUBLE_EQ(run.sample.kernel_seconds, 111e-9);
  EXPECT_DOUBLE_EQ(run.sample.to_device_seconds, 500e-9);
  EXPECT_EQ(run.sample.to_device_bytes, 4096);
  EXPECT_DOUBLE_EQ(run.sample.to_host_seconds, 50e-9);
  EXPECT_EQ(run.sample.to_host_bytes, 16);
}

TEST(Probe, WaitingInsideCudaIsNotHostWork) {
  const speed::Run run = probed_run([] {
    compute_for(0.1);
    call_fake("fake_call", cupti::Site::enter);
    call_fake("fake_call", cupti::Site::enter);  // the runtime calls the driver
    call_fake("fake_call", cupti::Site::exit);
    compute_for(0.3);
    call_fake("fake_call", cupti::Site::exit);
    kernel_ran(1, 2);
  });
  EXPECT_GT(run.sample.host_seconds, 0.03);
  EXPECT_LT(run.sample.host_seconds, 0.3);
}

void expect_failure(const speed::Run& run, const std::string& words) {
  EXPECT_EQ(run.ending, Ending::failed);
  EXPECT_THAT(run.problem, HasSubstr(words));
}

TEST(Probe, WorkThatEscapesTimingIsTheProgramsFault) {
  expect_failure(probed_run([] { card_did({.kind = Activity::memset, .start = 1, .end = 9}); }),
                 "no kernel ran");
  expect_failure(probed_run([] {
                   kernel_ran(1, 2);
                   kernel_ran(0, 0);
                 }),
                 "still running");
  expect_failure(probed_run([] { _exit(0); }), "before its times were collected");
  expect_failure(read_probe({}), "no CUDA call");
}

TEST(Probe, ForgedRecordsAreRefused) {
  const channel::NamedRecord started{kProbeStarted, {}};
  const channel::NamedRecord forged{kProbeTimes, {{"kernel_ns", "-1"}, {"launches", "1"}}};
  expect_failure(read_probe(std::vector{started, forged, forged}), "records of its own");
  expect_failure(read_probe(std::vector{started, forged}), "overwrote");
}

TEST(Probe, MissingCuptiIsNotTheProgramsFault) {
  const speed::Run run = probed_run([] {}, "/nowhere/libcupti.so");
  EXPECT_EQ(run.ending, Ending::unavailable);
  EXPECT_THAT(run.problem, HasSubstr("/nowhere/libcupti.so"));
}

TEST(Probe, FindsCuptiInEachLayoutOfTheToolkit) {
  unsetenv(kCuptiVariable);
  for (const char* file : {"lib64/libcupti.so.13", "extras/CUPTI/lib64/libcupti.so"}) {
    const TempDir toolkit;
    EXPECT_EQ(find_cupti(toolkit.path()), std::nullopt);
    write_file(toolkit.path() / file, "");
    EXPECT_EQ(find_cupti(toolkit.path()), fs::canonical(toolkit.path() / file));
  }
}

TEST(Probe, AgreesWithTheToolkitsHeaders) {
#if __has_include(<cupti.h>)
  const auto expect_times = []<class Theirs>(const Theirs&) {
    EXPECT_EQ(offsetof(Theirs, kind), offsetof(cupti::Record, kind));
    EXPECT_EQ(offsetof(Theirs, start), offsetof(cupti::Record, start));
    EXPECT_EQ(offsetof(Theirs, end), offsetof(cupti::Record, end));
  };
  expect_times(CUpti_ActivityKernel9{});
  expect_times(CUpti_ActivityMemcpy5{});
  expect_times(CUpti_ActivityMemcpyPtoP4{});
  expect_times(CUpti_ActivityMemset4{});
#if CUDA_VERSION >= 13000
  expect_times(CUpti_ActivityKernel10{});
  expect_times(CUpti_ActivityMemcpy6{});
#endif
  EXPECT_EQ(offsetof(CUpti_ActivityMemcpy5, copyKind), offsetof(cupti::Record, copy_kind));
  EXPECT_EQ(offsetof(CUpti_ActivityMemcpy5, bytes), offsetof(cupti::Record, bytes));
  EXPECT_EQ(offsetof(CUpti_CallbackData, callbackSite), 0);

  const auto expect_same = [](auto ours, int theirs) { EXPECT_EQ(static_cast<int>(ours), theirs); };
  expect_same(Activity::copy, CUPTI_ACTIVITY_KIND_MEMCPY);
  expect_same(Activity::peer_copy, CUPTI_ACTIVITY_KIND_MEMCPY2);
  expect_same(Activity::memset, CUPTI_ACTIVITY_KIND_MEMSET);
  expect_same(Activity::concurrent_kernel, CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
  expect_same(cupti::CopyKind::to_device, CUPTI_ACTIVITY_MEMCPY_KIND_HTOD);
  expect_same(cupti::CopyKind::to_host, CUPTI_ACTIVITY_MEMCPY_KIND_DTOH);
  expect_same(cupti::CopyKind::to_array, CUPTI_ACTIVITY_MEMCPY_KIND_HTOA);
  expect_same(cupti::CopyKind::from_array, CUPTI_ACTIVITY_MEMCPY_KIND_ATOH);
  expect_same(cupti::Domain::driver, CUPTI_CB_DOMAIN_DRIVER_API);
  expect_same(cupti::Domain::runtime, CUPTI_CB_DOMAIN_RUNTIME_API);
  expect_same(cupti::Site::exit, CUPTI_API_EXIT);
  expect_same(cupti::kFlushForced, CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
#else
  GTEST_SKIP() << "no CUDA Toolkit is installed";
#endif
}

}  // namespace
}  // namespace warpgrade::speed
