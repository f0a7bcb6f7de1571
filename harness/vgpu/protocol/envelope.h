#pragma once

// What surrounds every request and every reply.
//
// The program asks, and the device replies once. A request is a struct with a `kName`, a `Reply`
// type and `fields`; the other files here list them. Nothing in a request is trusted.

#include <string>
#include <vector>

#include "model/finding.h"
#include "vgpu/protocol/range.h"

namespace warpgrade::vgpu::protocol {

inline constexpr size_t kLongestRequest = 1 << 20;

/// The reply to a request that has no result.
struct Done {};

/// A reply that is one number.
struct Number {
  uint64_t value = 0;
  void fields(auto& io) { io(value); }
};

/// Comes before a request's fields.
struct Call {
  std::string request;      ///< its kName
  std::string function;     ///< "cudaMemcpy", for messages
  Place place;              ///< of the student's call
  uint64_t data_bytes = 0;  ///< how much data follows the frame
  uint32_t device = 0;      ///< the calling thread's current one
  void fields(auto& io) { io(request, function, place, data_bytes, device); }
};

enum class Outcome {
  done,
  refused,  ///< the device has made the finding
  busy,     ///< nothing was done: a kernel that must end first is waiting for the host
  stopped,  ///< the run is over, for a reason that the device has reported
};
constexpr uint64_t greatest(Outcome) { return static_cast<uint64_t>(Outcome::stopped); }

/// Comes first in a reply. Only `done` is followed by the reply's fields.
struct Status {
  Outcome outcome = Outcome::done;
  uint32_t error = 0;
  uint32_t sticky_error = 0;  ///< a kernel's fault, with which every call fails from now on
  std::string printed;        ///< by the kernels that the host has now waited for
  std::string assertions;
  /// Shared memory in which the device must hear of the host's next access.
  std::vector<Range> watch;
  bool watch_only_these = false;
  /// Watched only because some words may be unset: those that hold kFreshMark.
  std::vector<Range> marked;
  void fields(auto& io) {
    io(outcome, error, sticky_error, printed, assertions, watch, watch_only_these, marked);
  }
};

}  // namespace warpgrade::vgpu::protocol
