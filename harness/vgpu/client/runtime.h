#pragma once

// The state behind the CUDA runtime API, and `api`, through which every call goes.
//
// The library runs inside the student's process. Work is done at once, under one lock. A call that
// real CUDA would refuse throws a Refusal, which becomes both a finding and the error code. While
// the program's own code runs, memory that it should leave alone is poisoned; a call lifts that.

#include <cuda_runtime_api.h>

#include <atomic>
#include <chrono>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "vgpu/client/fresh_memory.h"
#include "vgpu/client/program.h"
#include "vgpu/client/returned.h"
#include "vgpu/client/timeline.h"
#include "vgpu/device/engine/device.h"

namespace warpgrade::vgpu::host {

struct Refusal {
  cudaError_t code = cudaErrorInvalidValue;
  /// The place, and the start of the message, are filled in. None for the echo of an earlier fault.
  std::optional<Finding> finding;
};

/// `reason` goes on from "cudaFree failed with cudaErrorInvalidValue: ".
[[noreturn]] void refuse(cudaError_t code, std::string reason, std::string hint);
/// Refuses with cudaErrorInvalidValue unless `holds`.
void require(bool holds, const char* reason);
void require_device(int device);

/// Where a call is to put a result. Refuses null.
template <class T>
T& result_at(T* pointer) {
  if (pointer == nullptr) {
    refuse(cudaErrorInvalidValue, "it has a null pointer for its result",
           "Pass the address of your variable, with &, so that the call can set it.");
  }
  return *pointer;
}

struct Event {
  unsigned flags = 0;
  StreamClock point;
  std::optional<std::chrono::steady_clock::time_point> recorded;
};

/// Settings that change nothing here, but that a program can read back.
struct DeviceSettings {
  unsigned flags = cudaDeviceMapHost;
  cudaFuncCache cache = cudaFuncCachePreferNone;
  std::array<size_t, 8> limits{1024, 1 << 20, 8 << 20, 2, 2048, 64, 0};  ///< by cudaLimit
};

/// Pinned or managed memory.
struct HostAllocation {
  bool owned = true;  ///< false if cudaHostRegister lent it
  unsigned flags = 0;
};

class Runtime {
 public:
  Runtime();

  std::recursive_mutex mutex;
  FindingLog log;
  Device device;
  Program program{device};
  Timeline timeline{log};
  ReturnedData returned;
  FreshMemory fresh;
  Transfers transfers;
  DeviceSettings settings;
  std::map<uint64_t, Event> events;  ///< by handle
  uint64_t next_event = 0x100;
  std::map<uint64_t, HostAllocation> host_allocations;  ///< by address
  std::atomic<bool> has_host_allocations = false;       ///< ever; read without the lock
  std::set<uint64_t> kernel_written;                    ///< buffers, by address

  Place reset_at;  ///< of the latest cudaDeviceReset

  /// The latest launch's own failure. As on a GPU, the host learns of it only when it waits.
  cudaError_t kernel_fault = cudaSuccess;
  /// From then on, every call fails with it.
  cudaError_t sticky_error = cudaSuccess;
  /// What kernels have printed since the host last waited, and the first launch that did.
  std::string printed;
  Place printed_at;
  std::string assertions;

  /// Refuses a handle that names no stream.
  Stream& stream(cudaStream_t handle);
  /// These throw the Refusal of a kernel's fault.
  void wait_for(const StreamClock& point);
  void wait_for_device();

  /// The live buffer that holds this address, if any.
  Buffer* buffer_at(uint64_t address);
  /// Likewise, or one that has been freed.
  Buffer* any_buffer_at(uint64_t address);
  /// Frees a buffer of any kind.
  void release(Buffer& buffer, const Place& place);
  void reset(const Place& place);
  /// Freed pinned and managed buffers stay listed, as device buffers do, so that a later use can be
  /// named. This forgets those whose memory the host may have been given again.
  void forget_reused_buffers();
  uint64_t bytes_in_use();

  /// Reports the host's access if unfinished work makes it unsafe. Returns whether it was watched.
  bool check_host_access(Range range, bool writes, const Place& place);
  void lift_watches();
  void lay_watches();

  /// Sends the profile, and each finding's count, as they stand.
  void send_summary();
  /// The program is ending normally.
  void finish();
  /// Ends the process, for a reason that is in the log.
  [[noreturn]] void stop();

 private:
  void after_wait();
  bool check_stand_in(uint64_t address, bool writes, const Place& place);
  void print_kernel_output();
  void report_leaks();

  std::vector<Range> laid_;
  std::deque<Buffer*> freed_on_host_;
};

/// Never destroyed: static destructors may call CUDA.
Runtime& runtime();

inline thread_local cudaError_t last_error = cudaSuccess;
/// How many Entries this thread is in.
inline thread_local int entry_depth = 0;

/// Holds the lock, with the watches lifted.
class Entry {
 public:
  Entry();
  ~Entry();
  Entry(const Entry&) = delete;
  Entry& operator=(const Entry&) = delete;
};

/// Turns the exception in flight into findings and an error code, or ends the process.
cudaError_t handle_failure(const char* call);
void begin_call(bool needs_device);

/// Runs `body(runtime)` as the API call `name`. A call that does not need the device works even
/// after a kernel's fault.
template <class Body>
cudaError_t api(const char* name, Body body, bool needs_device = true) {
  const Entry entry;
  try {
    begin_call(needs_device);
    body(runtime());
    return cudaSuccess;
  } catch (...) {
    return last_error = handle_failure(name);
  }
}

template <class Body>
cudaError_t query(const char* name, Body body) {
  return api(name, body, false);
}

/// "1 byte", "40 bytes".
std::string bytes_text(uint64_t count);
uint64_t count_kernel_written(const uint8_t* state, uint64_t size);

}  // namespace warpgrade::vgpu::host
