// Each card has two lock files. Runs hold the card's file, shared or exclusively. Everyone passes
// through the gate to reach it, and a timed job keeps the gate shut while it waits: flock alone
// would let a stream of untimed runs starve it.

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <system_error>
#include <thread>
#include <utility>

#include "backend/nvidia/speed/gpus.h"
#include "base/error.h"

namespace warpgrade::speed {
namespace {

constexpr auto kLeasePollInterval = std::chrono::milliseconds(10);

class LockFile {
 public:
  LockFile(const fs::path& folder, const Gpu& gpu, std::string_view role)
      : path_(folder / fmt::format("warpgrade-{}.{}", gpu.uuid, role)) {
    // In a sticky folder O_CREAT is refused on another user's file, so it is not used on one.
    constexpr int kFlags = O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
    constexpr mode_t kReadableByAll = 0444;
    descriptor_ = open(path_.c_str(), kFlags | O_CREAT | O_EXCL, kReadableByAll);
    if (descriptor_ >= 0) {
      fchmod(descriptor_, kReadableByAll);  // whatever the umask
    } else if (errno == EEXIST) {
      descriptor_ = open(path_.c_str(), kFlags);
    }
    if (descriptor_ < 0) fail();
  }
  ~LockFile() {
    if (descriptor_ >= 0) close(descriptor_);
  }
  LockFile(const LockFile&) = delete;
  LockFile& operator=(const LockFile&) = delete;

  /// False only if `operation` has LOCK_NB and the lock is taken.
  bool lock(int operation) const {
    while (flock(descriptor_, operation) != 0) {
      if (errno == EWOULDBLOCK) return false;
      if (errno != EINTR) fail();
    }
    return true;
  }

  int release() { return std::exchange(descriptor_, -1); }

 private:
  [[noreturn]] void fail() const {
    throw GraderFailure(fmt::format(
        "cannot lock {}: {}; set WARPGRADE_GPU_LOCKS to a folder that every grader can write to",
        path_.string(), std::generic_category().message(errno)));
  }

  fs::path path_;
  int descriptor_;
};

/// Successive leases, and different processes, start their search at different cards.
size_t first_card_to_try(std::span<const Gpu> gpus) {
  if (gpus.empty()) throw GraderFailure("no GPU is visible to this process");
  static std::atomic<size_t> turn = getpid();
  return turn++ % gpus.size();
}

void drop_lock(int descriptor) {
  if (descriptor < 0) return;
  // A child forked by another thread may still hold a copy, which close alone would leave locked.
  flock(descriptor, LOCK_UN);
  close(descriptor);
}

}  // namespace

GpuLease GpuLease::shared(std::span<const Gpu> gpus, const fs::path& locks) {
  const size_t first = first_card_to_try(gpus);
  for (;; std::this_thread::sleep_for(kLeasePollInterval)) {
    for (size_t i = 0; i < gpus.size(); ++i) {
      const Gpu& gpu = gpus[(first + i) % gpus.size()];
      const LockFile gate(locks, gpu, "gate");
      if (!gate.lock(LOCK_SH | LOCK_NB)) continue;
      LockFile card(locks, gpu, "card");
      card.lock(LOCK_SH);
      gate.lock(LOCK_UN);
      return {gpu, -1, card.release()};
    }
  }
}

GpuLease GpuLease::exclusive(std::span<const Gpu> gpus, const fs::path& locks) {
  const size_t first = first_card_to_try(gpus);
  for (;; std::this_thread::sleep_for(kLeasePollInterval)) {
    for (size_t i = 0; i < gpus.size(); ++i) {
      const Gpu& gpu = gpus[(first + i) % gpus.size()];
      LockFile gate(locks, gpu, "gate");
      if (!gate.lock(LOCK_EX | LOCK_NB)) continue;
      LockFile card(locks, gpu, "card");
      card.lock(LOCK_EX);
      return {gpu, gate.release(), card.release()};
    }
  }
}

fs::path GpuLease::default_lock_folder() {
  const char* folder = std::getenv("WARPGRADE_GPU_LOCKS");
  return folder != nullptr && *folder != '\0' ? folder : "/tmp";
}

GpuLease::GpuLease(Gpu gpu, int gate, int card) : gpu_(std::move(gpu)), gate_(gate), card_(card) {}

GpuLease::GpuLease(GpuLease&& other) noexcept
    : gpu_(std::move(other.gpu_)),
      gate_(std::exchange(other.gate_, -1)),
      card_(std::exchange(other.card_, -1)) {}

GpuLease::~GpuLease() {
  drop_lock(card_);
  drop_lock(gate_);
}

}  // namespace warpgrade::speed
