#pragma once

// Requests about streams, events and waiting. Stream 0 is the current device's default stream.

#include "vgpu/protocol/envelope.h"

namespace warpgrade::vgpu::protocol {

struct StreamFacts {
  bool blocking = true;  ///< ordered with the default stream
  int priority = 0;
  uint32_t device = 0;  ///< a new stream's is always the current one
  void fields(auto& io) { io(blocking, priority, device); }
};

struct CreateStream {
  static constexpr const char* kName = "create-stream";
  using Reply = Number;
  StreamFacts facts;
  void fields(auto& io) { io(facts); }
};

struct DescribeStream {
  static constexpr const char* kName = "describe-stream";
  using Reply = StreamFacts;
  uint64_t stream = 0;
  void fields(auto& io) { io(stream); }
};

struct DestroyStream {
  static constexpr const char* kName = "destroy-stream";
  using Reply = Done;
  uint64_t stream = 0;
  void fields(auto& io) { io(stream); }
};

struct CreateEvent {
  static constexpr const char* kName = "create-event";
  using Reply = Number;
  bool timed = true;
  void fields(auto& io) { io(timed); }
};

struct DestroyEvent {
  static constexpr const char* kName = "destroy-event";
  using Reply = Done;
  uint64_t event = 0;
  void fields(auto& io) { io(event); }
};

struct RecordEvent {
  static constexpr const char* kName = "record-event";
  using Reply = Done;
  uint64_t event = 0;
  uint64_t stream = 0;
  void fields(auto& io) { io(event, stream); }
};

struct FollowEvent {
  static constexpr const char* kName = "follow-event";
  using Reply = Done;
  uint64_t event = 0;
  uint64_t stream = 0;
  void fields(auto& io) { io(event, stream); }
};

struct TimeBetween {
  static constexpr const char* kName = "time-between";
  using Reply = float;  ///< milliseconds
  uint64_t start = 0;
  uint64_t end = 0;
  void fields(auto& io) { io(start, end); }
};

enum class Awaited { device, stream, event };
constexpr uint64_t greatest(Awaited) { return static_cast<uint64_t>(Awaited::event); }

struct Wait {
  static constexpr const char* kName = "wait";
  using Reply = bool;  ///< whether the work has finished, which only a query may deny
  Awaited what = Awaited::device;
  uint64_t handle = 0;
  bool only_asks = false;
  void fields(auto& io) { io(what, handle, only_asks); }
};

/// The program is in a call that would take a GPU's driver longer than a copy takes to arrive.
struct SlowCall {
  static constexpr const char* kName = "slow-call";
  using Reply = Done;
};

/// The host can do nothing more until the kernel that waits for it has ended.
struct HostIsBlocked {
  static constexpr const char* kName = "host-is-blocked";
  using Reply = Done;
};

}  // namespace warpgrade::vgpu::protocol
