#pragma once

// Turns on the machine's GPUs.

#include <span>

#include "base/files.h"
#include "compile/toolchain.h"

namespace warpgrade::speed {

using compile::Gpu;

/// Whether something keeps running kernels on the card. It waits for our own last run to fade from
/// the driver's figures, so it can take two seconds. False where the driver cannot say.
bool is_busy(const Gpu& gpu);

/// A turn on one GPU, respected by every thread, process and user that shares the lock folder. It
/// ends with the object or its process.
class GpuLease {
 public:
  /// For untimed runs, which may share a card with each other. Waits for the first card to be free.
  static GpuLease shared(std::span<const Gpu> gpus, const fs::path& locks = default_lock_folder());

  /// For timed runs. Once it waits for a card, no new shared lease starts there.
  static GpuLease exclusive(std::span<const Gpu> gpus,
                            const fs::path& locks = default_lock_folder());

  /// $WARPGRADE_GPU_LOCKS, else /tmp. Not $TMPDIR, which schedulers make private to a job.
  static fs::path default_lock_folder();

  GpuLease(GpuLease&& other) noexcept;
  GpuLease& operator=(GpuLease&&) = delete;
  ~GpuLease();

  const Gpu& gpu() const { return gpu_; }

 private:
  GpuLease(Gpu gpu, int gate, int card);

  Gpu gpu_;
  int gate_;  ///< held by an exclusive lease only
  int card_;
};

}  // namespace warpgrade::speed
