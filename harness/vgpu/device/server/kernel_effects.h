#pragma once

// What the host learns of kernels only when it waits, as on a GPU: their faults and their output.

#include <string>
#include <utility>

#include "vgpu/protocol/envelope.h"
#include "vgpu/protocol/refusal.h"

namespace warpgrade::vgpu::server {

class KernelEffects {
 public:
  void set_fault(cudaError_t fault) { fault_ = fault; }

  void add_output(const std::string& printed, const std::string& assertions, const Place& launch) {
    if (printed_.empty()) printed_at_ = launch;
    printed_ += printed;
    assertions_ += assertions;
  }

  /// Work that follows a fault is not done.
  bool faulted() const { return fault_ != cudaSuccess; }

  void refuse_after_fault() const {
    if (sticky_error_ != cudaSuccess) throw Refusal{sticky_error_};
  }

  void host_has_waited() {
    release_output();
    sticky_error_ = fault_;
    refuse_after_fault();
  }

  void release_output() { output_is_due_ = true; }
  /// The first launch whose output the host has yet to wait for, or null.
  const Place* unawaited_output() const { return printed_.empty() ? nullptr : &printed_at_; }
  void clear_fault() { fault_ = sticky_error_ = cudaSuccess; }

  void add_to(protocol::Status& status) {
    status.sticky_error = sticky_error_;
    if (!std::exchange(output_is_due_, false)) return;
    status.printed = std::exchange(printed_, {});
    status.assertions = std::exchange(assertions_, {});
  }

 private:
  cudaError_t fault_ = cudaSuccess;
  cudaError_t sticky_error_ = cudaSuccess;
  std::string printed_;
  Place printed_at_;
  std::string assertions_;
  bool output_is_due_ = false;
};

}  // namespace warpgrade::vgpu::server
