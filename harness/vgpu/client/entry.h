#pragma once

// The one lock of the runtime library, which runs inside the student's process.

#include <mutex>

namespace warpgrade::vgpu::host {

/// The library's state is never destroyed: static destructors may call CUDA.
template <class State>
State& the() {
  static auto* const instance = new State;
  return *instance;
}

inline std::recursive_mutex& runtime_lock() { return the<std::recursive_mutex>(); }

/// How many Entries this thread is in.
inline thread_local int entry_depth = 0;

/// Holds the lock.
class Entry {
 public:
  Entry() {
    ++entry_depth;
    runtime_lock().lock();
  }
  ~Entry() {
    runtime_lock().unlock();
    --entry_depth;
  }
  Entry(const Entry&) = delete;
  Entry& operator=(const Entry&) = delete;
};

}  // namespace warpgrade::vgpu::host
