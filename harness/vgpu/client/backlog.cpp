#include "vgpu/client/backlog.h"

#include <sys/stat.h>

#include <thread>
#include <utility>

#include "vgpu/client/stopwatch.h"
#include "vgpu/protocol/streams.h"

namespace warpgrade::vgpu::host {
namespace {

constexpr std::chrono::milliseconds kBetweenAttempts{1};
/// How long a kernel that waits for the host is left to the program's other threads.
constexpr std::chrono::seconds kTimeForOtherThreads{5};

thread_local bool is_backlog_thread = false;

bool must_follow(After after, const HeldWork& earlier) {
  return !after || *after == earlier.stream || *after == 0 || earlier.stream == 0;
}

/// The folder has a link for each thread, and two of its own. It need not be readable.
nlink_t thread_count() {
  struct stat tasks{};
  return ::stat("/proc/self/task", &tasks) == 0 ? tasks.st_nlink - 2 : 1;
}

}  // namespace

bool is_in_callback() { return is_backlog_thread; }

bool Backlog::delays(After after) const {
  return !is_backlog_thread && !abandoned_ &&
         std::ranges::any_of(held_, [&](const HeldWork& work) { return must_follow(after, work); });
}

void Backlog::hold(HeldWork work) {
  if (held_.empty()) {
    callbacks_released_ = false;
    held_since_ = std::chrono::steady_clock::now();
  }
  held_.push_back(std::move(work));
  if (!std::exchange(has_thread_, true)) std::thread(&Backlog::work, this).detach();
  changed_.notify_all();
}

void Backlog::release_callbacks() {
  callbacks_released_ = true;
  changed_.notify_all();
}

void Backlog::wait(After after, const std::function<bool()>& attempt) {
  the<Stopwatch>().on_wait();
  const auto start = std::chrono::steady_clock::now();
  while (delays(after) || !attempt()) {
    release_callbacks();
    const bool is_alone = thread_count() <= (has_thread_ ? 2 : 1) || abandoned_;
    if (only_a_kernel_can_advance() &&
        (is_alone || std::chrono::steady_clock::now() - start > kTimeForOtherThreads)) {
      the<Connection>().try_ask({}, protocol::HostIsBlocked{});
    }
    changed_.wait_for(runtime_lock(), kBetweenAttempts);
  }
}

void Backlog::abandon() { abandoned_ = true; }

bool Backlog::is_first_in_line(std::list<HeldWork>::const_iterator work) const {
  return std::none_of(held_.begin(), work,
                      [&](const HeldWork& earlier) { return must_follow(work->after, earlier); });
}

bool Backlog::only_a_kernel_can_advance() const {
  for (auto work = held_.begin(); work != held_.end() && !abandoned_; ++work) {
    if (!work->found_busy && is_first_in_line(work)) return false;
  }
  return true;
}

/// Whether the program has had so long that it can only be asleep, or spinning.
bool Backlog::patience_has_ended() {
  if (std::chrono::steady_clock::now() - held_since_ < patience_) return false;
  patience_ /= 4;  // a program that waits in this way once will do so again
  return true;
}

/// Does the first piece of work that can be done. Returns whether there was one.
bool Backlog::advance() {
  for (auto work = held_.begin(); work != held_.end(); ++work) {
    if ((work->callback && !callbacks_released_) || !is_first_in_line(work)) continue;
    try {
      work->found_busy = !work->attempt();
      if (work->found_busy) continue;
    } catch (const Refusal&) {
      work->callback = {};  // the device has made the finding, and the call has long returned
    }
    if (work->callback) {
      runtime_lock().unlock();
      entry_depth = 0;
      work->callback();
      entry_depth = 1;
      runtime_lock().lock();
    }
    held_.erase(work);
    return true;
  }
  return false;
}

void Backlog::work() {
  is_backlog_thread = true;
  const Entry entry;
  while (!abandoned_) {
    if (held_.empty()) {
      changed_.wait(runtime_lock());
      continue;
    }
    callbacks_released_ = callbacks_released_ || patience_has_ended();
    if (advance()) {
      changed_.notify_all();
    } else {
      changed_.wait_for(runtime_lock(), kBetweenAttempts);
    }
  }
}

}  // namespace warpgrade::vgpu::host
