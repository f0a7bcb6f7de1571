#pragma once

// Work runs at once, in the order it is asked for, but a real GPU promises only the order that
// streams, events and waits give. The timeline keeps that order in vector clocks, and remembers
// what each piece of work touched until the host has waited for it. Two pieces with no order
// between them must not clash, and neither may the host and unfinished work.

#include <list>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "vgpu/device/core/finding_log.h"
#include "vgpu/protocol/range.h"

namespace warpgrade::vgpu::server {

/// For each stream, how many pieces of its work come before.
using StreamClock = std::map<uint64_t, uint64_t>;

uint64_t tick_of(const StreamClock& clock, uint64_t stream);

struct Stream {
  uint64_t id = 0;
  bool blocking = true;  ///< ordered with the default stream
  int priority = 0;
  uint32_t device = 0;
  StreamClock clock;

  /// The default streams have their devices' numbers.
  bool is_default() const { return id == device; }
};

/// Memory that a piece of work used.
struct Touch {
  enum Mode { read, write, atomic };

  Range range;
  Mode mode = read;
  bool dense = true;     ///< every byte of the range, not only the first and the last
  bool changes = true;   ///< false for a copy of bytes that were there already
  bool on_host = false;  ///< pinned or managed, so the host can reach it
  bool staged = false;   ///< by a copy from ordinary host memory, which has returned
};

struct PendingTouch : Touch {
  uint64_t tick = 0;
  std::string work;  ///< "kernel 'add'", "cudaMemcpyAsync"
  Place place;
  uint64_t lingerings = 0;  ///< of the host, before this
};

class Timeline {
 public:
  explicit Timeline(FindingLog& log, uint32_t devices = 1);

  Stream& default_stream(uint32_t device = 0) { return streams_.at(device); }
  Stream& create_stream(bool blocking, uint32_t device = 0);
  /// Null if none was created, or it was destroyed.
  Stream* find_stream(uint64_t id);
  void destroy_stream(const Stream& stream);

  /// Puts the stream behind whatever its next work must follow, and returns that point.
  const StreamClock& mark(Stream& stream);
  void wait(Stream& stream, const StreamClock& point);
  /// The point after all that a device has been asked to do.
  StreamClock work_on(uint32_t device) const;
  /// Puts all of a device's later work behind a point.
  void hold_back(uint32_t device, const StreamClock& point);

  /// Gives the stream's next piece of work its place in the order.
  uint64_t advance(Stream& stream);
  /// Says what that work touched, and reports its clashes with other streams.
  void note(const Stream& stream, const std::string& work, const Place& place,
            const std::vector<Touch>& touches);
  /// Both at once.
  void add(Stream& stream, const std::string& work, const Place& place,
           const std::vector<Touch>& touches);

  /// The host has spent so long in a call that staged copies have most likely arrived.
  void host_lingers() { ++lingerings_; }
  void host_waits(const StreamClock& point);
  void host_waits_for_all();
  /// Whether the host has yet to wait for some work before this point.
  bool has_work_before(const StreamClock& point) const;

  /// Whether some work before this point is unfinished, and no query has asked about it before.
  bool is_first_query(const StreamClock& point);

  /// The ranges in which a host access needs a look from `clash_with_host`.
  std::vector<Range> watched() const;
  /// Those that are new since the last call. Nothing if others have ended, too.
  std::optional<std::vector<Range>> take_new_watches();
  /// Unfinished work that the host's access clashes with, if any.
  const PendingTouch* clash_with_host(Range range, bool writes) const;
  /// Stops watching the work that overlaps `range`.
  void unwatch(Range range);

 private:
  struct DeviceOrder {
    StreamClock blocking_work;  ///< what its default stream must follow
    StreamClock ended_streams;  ///< the work of those that have been destroyed
    StreamClock start;          ///< of a new stream
  };

  /// A stream's unfinished work. Only the latest of the same touches matters.
  struct Pending {
    uint32_t device = 0;
    std::list<PendingTouch> touches;  ///< oldest first
    std::map<std::pair<Range, Touch::Mode>, std::list<PendingTouch>::iterator> latest;
  };

  void report_clashes(const Stream& stream, const PendingTouch& touch);

  FindingLog& log_;
  std::map<uint64_t, Stream> streams_;
  uint64_t next_stream_ = 0x100;  ///< ids serve as handles, and CUDA reserves the smallest
  std::vector<DeviceOrder> devices_;
  StreamClock queried_;
  uint64_t lingerings_ = 0;
  std::map<uint64_t, Pending> pending_;  ///< by stream
  std::optional<std::vector<Range>> new_watches_ = std::vector<Range>();
};

}  // namespace warpgrade::vgpu::server
