#pragma once

#include "vgpu/device/check/byte_states.h"
#include "vgpu/device/check/per_buffer.h"
#include "vgpu/device/check/undo_log.h"
#include "vgpu/device/core/observer.h"

namespace warpgrade::vgpu {

/// Records which global memory each launch read and wrote: in the launch's result, and in each
/// byte's state. That shows whether kernels did the work, and what an unfinished launch may still
/// be using.
class Footprint {
 public:
  void begin_launch() { uses_.clear(); }
  void on_global_access(const Context& context, const Access& access);

  uint64_t input_bytes_read() const { return input_bytes_read_; }
  void add_input_bytes_read(uint64_t bytes) { input_bytes_read_ += bytes; }

  /// From now on memory is saved before it changes, and an atomic, whose order matters, throws
  /// Stop.
  void save_to(UndoLog& undo) { undo_ = &undo; }

 private:
  struct Use {
    size_t index = SIZE_MAX;  ///< in LaunchResult::buffers
    StateCount unread_input;
    UndoLog::Page* saved = nullptr;
  };

  void save(Use& use, const Access& access);

  UndoLog* undo_ = nullptr;
  PerBuffer<Use> uses_;
  uint64_t input_bytes_read_ = 0;
};

}  // namespace warpgrade::vgpu
