#pragma once

// Work that the program has asked for, but that the device cannot take yet: it follows a callback
// that has not run, or a kernel that is waiting for the host. A thread of the library's own runs
// the callbacks and passes the work on. Without either, the backlog is empty and there is no
// thread.
//
// A callback is held back until a CUDA call waits for it, or for a second. So a program that merely
// assumes that it has run is caught, however fast the machine.

#include <chrono>
#include <condition_variable>
#include <functional>
#include <list>
#include <optional>

#include "vgpu/client/connection.h"

namespace warpgrade::vgpu::host {

/// A stream, or nothing for all of them.
using After = std::optional<uint64_t>;

struct HeldWork {
  uint64_t stream = 0;
  After after;
  /// Returns false if the device is busy.
  std::function<bool()> attempt;
  /// Runs outside the lock, once the attempt has succeeded.
  std::function<void()> callback;
  bool found_busy = false;
};

/// For the program's own code: whether a stream's callback has called it.
bool is_in_callback();

/// Use it inside an Entry.
class Backlog {
 public:
  /// Whether new work would have to follow some that is held.
  bool delays(After after) const;
  void hold(HeldWork work);

  /// Lets the callbacks run, since the host cares whether they have.
  void release_callbacks();
  /// Returns once nothing held comes before `after` and `attempt` has succeeded.
  void wait(After after, const std::function<bool()>& attempt);
  /// The program is ending, and a callback's data may be gone.
  void abandon();

 private:
  void work();
  bool advance();
  bool is_first_in_line(std::list<HeldWork>::const_iterator work) const;
  bool only_a_kernel_can_advance() const;
  bool patience_has_ended();

  std::list<HeldWork> held_;
  std::condition_variable_any changed_;
  bool has_thread_ = false;
  bool callbacks_released_ = false;
  bool abandoned_ = false;
  std::chrono::steady_clock::time_point held_since_;
  std::chrono::milliseconds patience_{1000};
};

}  // namespace warpgrade::vgpu::host
