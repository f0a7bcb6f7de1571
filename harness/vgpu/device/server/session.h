#pragma once

// The state of one program's devices. Handlers, in the files that handlers.h lists, work on it.

#include <array>
#include <chrono>
#include <deque>
#include <optional>
#include <set>

#include "vgpu/device/engine/device.h"
#include "vgpu/device/engine/repeats.h"
#include "vgpu/device/server/allocations.h"
#include "vgpu/device/server/exchange.h"
#include "vgpu/device/server/fresh_memory.h"
#include "vgpu/device/server/kernel_effects.h"
#include "vgpu/device/server/library_watch.h"
#include "vgpu/device/server/program.h"
#include "vgpu/device/server/provenance.h"
#include "vgpu/device/server/returned.h"
#include "vgpu/device/server/settings.h"
#include "vgpu/device/server/short_copies.h"
#include "vgpu/device/server/spoiler.h"
#include "vgpu/device/server/timeline.h"
#include "vgpu/device/server/unset_on_host.h"

namespace warpgrade::vgpu::server {

/// The request must follow a kernel that is waiting for the host. Nothing has been done.
struct Busy {};
/// No program could go on from here. The reason is in the log.
struct RunOver {};

struct Event {
  bool timed = true;
  uint32_t device = 0;
  StreamClock point;
  std::optional<std::chrono::steady_clock::time_point> recorded;
};

/// A launch that is in the engine.
struct RunningKernel {
  uint64_t stream = 0;
  uint64_t tick = 0;
  bool waited_for_host = false;
  bool host_is_blocked = false;
};

/// By cudaLimit.
inline constexpr std::array<uint64_t, 8> kDefaultLimits{1024, 1 << 20, 8 << 20, 2, 2048, 64, 0};

/// What each device has for itself. One engine runs the kernels of them all.
struct Gpu {
  Program program;
  std::array<uint64_t, 8> limits = kDefaultLimits;
  std::set<uint32_t> peers;       ///< the others whose memory its kernels may use
  std::set<uint32_t> peer_pools;  ///< likewise, by leave of a memory pool
};

struct Session {
  Session(Settings given, std::function<void(const Finding&)> announce);

  const Place& place() const { return exchange->call().place; }
  const std::string& function() const { return exchange->call().function; }
  uint32_t current() const { return exchange->call().device; }
  Gpu& gpu() { return gpus[current()]; }
  const Gpu& gpu() const { return gpus[current()]; }

  Settings settings;
  FindingLog log;
  Device device;
  SharedPages pages;
  Allocations allocations{device.memory(), pages};
  FreshMemory fresh{pages};
  UnsetOnHost unset_on_host;
  std::deque<Gpu> gpus;
  Timeline timeline{log, settings.devices};
  KernelEffects kernels;
  Provenance provenance{settings.spoiling == Spoiling::beyond_recoding};
  Spoiler spoiler{settings.spoiling};
  LibraryWatch libraries{settings, log, device.memory()};
  Repeats repeated_calls{device.memory(), log};  ///< of libraries
  ReturnedData returned;
  ShortCopies short_copies;
  Transfers transfers;
  std::optional<std::string> traced_answer;
  std::map<uint64_t, Event> events;  ///< by handle
  uint64_t next_event = 0x100;
  std::set<Place> resets;  ///< the calls of cudaDeviceReset

  Exchange* exchange = nullptr;
  RunningKernel* running = nullptr;
  /// Serves the requests that come in the next moment, for a kernel that only polls.
  std::function<void()> serve_meanwhile;
  double kernel_seconds = 0;
  double library_seconds = 0;  ///< of those, in large calls of libraries
};

/// Refuses a handle that names no stream.
Stream& stream_of(Session& session, uint64_t handle);
/// Likewise, for work that is to be done now. Throws Busy.
Stream& ready_stream(Session& session, uint64_t handle);
/// Throws Busy.
void require_no_kernel_running(const Session& session);

/// These throw Busy, and the Refusal of a kernel's fault.
void wait_for(Session& session, const StreamClock& point);
void wait_for_device(Session& session);
void wait_for_all_devices(Session& session);

/// Counts bytes of a buffer as filled. Throws RunOver past the program's limit.
void charge_memory(Session& session, const Buffer& buffer, uint64_t bytes);
/// Frees a buffer of any kind.
void release(Session& session, Buffer& buffer);

double processor_seconds();

}  // namespace warpgrade::vgpu::server
