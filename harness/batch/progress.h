#pragma once

#include <chrono>
#include <mutex>
#include <string>

namespace warpgrade::batch {

/// On standard error: a bar on a terminal, and elsewhere a line now and then. Safe across threads.
class Progress {
 public:
  /// `unit` is what is counted, such as "submissions".
  Progress(size_t total, std::string unit);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  /// Work that was `reused` took no time, so it does not count towards the estimate.
  void advance(bool reused = false);

  /// Shown after the counts, such as what Slurm is waiting for.
  void set_remark(const std::string& remark);

 private:
  using Clock = std::chrono::steady_clock;

  void draw();

  const size_t total_;
  const std::string unit_;
  const bool on_terminal_;
  const Clock::time_point start_ = Clock::now();
  std::mutex mutex_;
  Clock::time_point last_drawn_;
  size_t done_ = 0;
  size_t reused_ = 0;
  std::string remark_;
};

/// "42 s", "3 min", "2 h 05 min".
std::string describe_duration(double seconds);

}  // namespace warpgrade::batch
