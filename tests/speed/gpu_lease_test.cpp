#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <future>
#include <optional>

#include "backend/nvidia/speed/gpus.h"
#include "base/error.h"

namespace warpgrade::speed {
namespace {

class Leases : public testing::Test {
 protected:
  using Taker = GpuLease (*)(std::span<const Gpu>, const fs::path&);

  std::future<GpuLease> ask(Taker take) const {
    return std::async(std::launch::async, [this, take] { return take(one_, locks_.path()); });
  }

  /// A slow machine can only make this true, so no test fails for being slow.
  static bool waits(const std::future<GpuLease>& lease) {
    return lease.wait_for(std::chrono::milliseconds(100)) == std::future_status::timeout;
  }

  TempDir locks_;
  std::vector<Gpu> one_{{.uuid = "GPU-a"}};
  std::vector<Gpu> two_{{.uuid = "GPU-a"}, {.uuid = "GPU-b"}};
};

TEST_F(Leases, TimedJobsSpreadOverEveryCard) {
  const GpuLease first = GpuLease::exclusive(two_, locks_.path());
  for (int turn = 0; turn < 2; ++turn) {
    EXPECT_NE(GpuLease::exclusive(two_, locks_.path()).gpu().uuid, first.gpu().uuid);
    EXPECT_NE(GpuLease::shared(two_, locks_.path()).gpu().uuid, first.gpu().uuid);
  }
}

TEST_F(Leases, UntimedRunsShareACardAndATimedJobWaitsForThem) {
  std::optional<GpuLease> first = ask(GpuLease::shared).get();
  std::optional<GpuLease> second = ask(GpuLease::shared).get();
  auto timed = ask(GpuLease::exclusive);
  first.reset();
  EXPECT_TRUE(waits(timed));
  second.reset();
  std::optional<GpuLease> held = timed.get();

  auto untimed = ask(GpuLease::shared);
  EXPECT_TRUE(waits(untimed));
  held.reset();
  EXPECT_EQ(untimed.get().gpu().uuid, "GPU-a");
}

TEST_F(Leases, AnotherProcessHoldsTheCardUntilItIsKilled) {
  std::array<int, 2> ready{};
  ASSERT_EQ(pipe(ready.data()), 0);
  const pid_t holder = fork();
  if (holder == 0) {
    const GpuLease lease = GpuLease::exclusive(one_, locks_.path());
    close(ready[1]);
    sleep(60);
    _exit(0);
  }
  close(ready[1]);
  char nothing = 0;
  EXPECT_EQ(read(ready[0], &nothing, 1), 0);
  close(ready[0]);

  auto timed = ask(GpuLease::exclusive);
  EXPECT_TRUE(waits(timed));
  kill(holder, SIGKILL);
  waitpid(holder, nullptr, 0);
  EXPECT_EQ(timed.get().gpu().uuid, "GPU-a");
}

TEST_F(Leases, NoCardOrNoLockFolderIsOurFailure) {
  EXPECT_THROW(GpuLease::shared({}, locks_.path()), GraderFailure);
  EXPECT_THROW(GpuLease::exclusive(one_, locks_.path() / "missing"), GraderFailure);
}

TEST_F(Leases, ACardThatTheDriverDoesNotKnowIsNotBusy) { EXPECT_FALSE(is_busy(one_[0])); }

}  // namespace
}  // namespace warpgrade::speed
