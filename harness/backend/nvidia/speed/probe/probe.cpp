// The timing probe. The CUDA driver loads it into the student's process and calls
// InitializeInjection, so the program needs no change. CUPTI then reports every kernel, copy and
// memset on every stream, with the card's own timestamps, and the probe sends the totals down the
// channel at exit. It also notes the CPU time spent inside CUDA calls, most of which is waiting, to
// tell it from the time that the program spent computing on the host.

#include <dlfcn.h>
#include <sys/resource.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <ctime>
#include <mutex>
#include <stdexcept>
#include <string>

#include "backend/nvidia/speed/probe/cupti_interface.h"
#include "backend/nvidia/speed/probe/protocol.h"
#include "backend/nvidia/speed/probe/timeline.h"
#include "channel/writer.h"

namespace warpgrade::speed {
namespace {

constexpr size_t kRecordBufferBytes = 4 << 20;
constexpr uint64_t kNanosecondsPerSecond = 1'000'000'000;

struct Copies {
  Timeline timeline;
  uint64_t bytes = 0;
};

struct Probe {
  void* cupti = nullptr;
  decltype(&clock_gettime) read_clock = nullptr;
  decltype(&getrusage) read_usage = nullptr;
  std::atomic<uint64_t> user_time_in_cuda = 0;

  std::mutex mutex;  ///< for the rest
  Timeline kernels;
  uint64_t launches = 0;
  Copies to_device;
  Copies to_host;
  uint64_t unfinished = 0;
  uint64_t dropped = 0;
};

/// Never destroyed: CUPTI's thread may call back while the process exits.
Probe& probe() {
  static auto* const instance = new Probe;
  return *instance;
}

void* open_library(const char* path) {
  void* library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw std::runtime_error(dlerror());
  return library;
}

template <class... Arguments>
int call_cupti(const char* function, Arguments... arguments) {
  void* address = dlsym(probe().cupti, function);
  return address != nullptr ? reinterpret_cast<int (*)(Arguments...)>(address)(arguments...) : -1;
}

template <class... Arguments>
void require_cupti(const char* function, Arguments... arguments) {
  const int status = call_cupti(function, arguments...);
  if (status == cupti::kSuccess) return;
  const char* meaning = "an unknown error";
  call_cupti("cuptiGetResultString", status, &meaning);
  throw std::runtime_error(std::string(function) + " failed with " + meaning);
}

uint64_t steady_nanoseconds() {
  timespec now{};
  probe().read_clock(CLOCK_MONOTONIC_RAW, &now);
  return now.tv_sec * kNanosecondsPerSecond + now.tv_nsec;
}

uint64_t user_nanoseconds(decltype(RUSAGE_SELF) who) {
  rusage usage{};
  probe().read_usage(who, &usage);
  return usage.ru_utime.tv_sec * kNanosecondsPerSecond + usage.ru_utime.tv_usec * 1000;
}

void on_cuda_call(void*, cupti::Domain, uint32_t, const cupti::Site* site) {
  thread_local int depth = 0;  // the runtime calls the driver
  thread_local uint64_t entered_at = 0;
  if (*site == cupti::Site::enter) {
    if (depth++ == 0) entered_at = user_nanoseconds(RUSAGE_THREAD);
  } else if (depth > 0) {
    if (--depth == 0) probe().user_time_in_cuda += user_nanoseconds(RUSAGE_THREAD) - entered_at;
  }
}

/// Null unless the record is a copy between the host and the device.
Copies* copies_for(const cupti::Record& record) {
  using enum cupti::CopyKind;
  if (record.kind != cupti::Activity::copy) return nullptr;
  if (record.copy_kind == to_device || record.copy_kind == to_array) return &probe().to_device;
  if (record.copy_kind == to_host || record.copy_kind == from_array) return &probe().to_host;
  return nullptr;
}

void add_record(const cupti::Record& record) {
  if (record.start == 0 || record.end < record.start) {
    ++probe().unfinished;
  } else if (Copies* copies = copies_for(record)) {
    copies->timeline.add(record.start, record.end);
    copies->bytes += record.bytes;
  } else {
    probe().kernels.add(record.start, record.end);
    if (record.kind == cupti::Activity::concurrent_kernel) ++probe().launches;
  }
}

void on_buffer_request(uint8_t** buffer, size_t* size, size_t* max_records) {
  *buffer = static_cast<uint8_t*>(std::calloc(kRecordBufferBytes, 1));
  *size = *buffer != nullptr ? kRecordBufferBytes : 0;
  *max_records = 0;  // as many as fit
}

void on_buffer_return(void* context, uint32_t stream, uint8_t* buffer, size_t, size_t used) {
  const std::scoped_lock lock(probe().mutex);
  cupti::Record* record = nullptr;
  while (call_cupti("cuptiActivityGetNextRecord", buffer, used, &record) == cupti::kSuccess) {
    add_record(*record);
  }
  size_t dropped = 0;
  call_cupti("cuptiActivityGetNumDroppedRecords", context, stream, &dropped);
  probe().dropped += dropped;
  std::free(buffer);
}

void send_times() {
  Probe& state = probe();
  const uint64_t user_time = user_nanoseconds(RUSAGE_SELF) + user_nanoseconds(RUSAGE_CHILDREN);
  const uint64_t host_time = user_time - std::min(user_time, state.user_time_in_cuda.load());
  // Forced, so that a kernel left running, which would otherwise cost nothing, is reported.
  call_cupti("cuptiActivityFlushAll", cupti::kFlushForced);

  const std::scoped_lock lock(state.mutex);
  using std::to_string;
  channel::send(
      channel::NamedRecord{kProbeTimes,
                           {{"kernel_ns", to_string(state.kernels.busy_time())},
                            {"launches", to_string(state.launches)},
                            {"to_device_ns", to_string(state.to_device.timeline.busy_time())},
                            {"to_device_bytes", to_string(state.to_device.bytes)},
                            {"to_host_ns", to_string(state.to_host.timeline.busy_time())},
                            {"to_host_bytes", to_string(state.to_host.bytes)},
                            {"host_ns", to_string(host_time)},
                            {"unfinished", to_string(state.unfinished)},
                            {"dropped", to_string(state.dropped)}}});
}

void start_probe() {
  const char* cupti_path = std::getenv(kCuptiVariable);
  if (cupti_path == nullptr) throw std::runtime_error(std::string(kCuptiVariable) + " is not set");
  probe().cupti = open_library(cupti_path);

  // CUPTI scales the card's timestamps to a host clock. A program can define its own clock_gettime,
  // which every library would then call, so these come from the C library itself.
  void* libc = open_library("libc.so.6");
  probe().read_clock = reinterpret_cast<decltype(&clock_gettime)>(dlsym(libc, "clock_gettime"));
  probe().read_usage = reinterpret_cast<decltype(&getrusage)>(dlsym(libc, "getrusage"));
  require_cupti("cuptiActivityRegisterTimestampCallback", cupti::Clock{steady_nanoseconds});

  void* subscriber = nullptr;
  require_cupti("cuptiSubscribe", &subscriber, cupti::Callback{on_cuda_call},
                static_cast<void*>(nullptr));
  for (const auto domain : {cupti::Domain::driver, cupti::Domain::runtime}) {
    require_cupti("cuptiEnableDomain", uint32_t{1}, subscriber, domain);
  }
  require_cupti("cuptiActivityRegisterCallbacks", cupti::BufferRequest{on_buffer_request},
                cupti::BufferReturn{on_buffer_return});
  using enum cupti::Activity;
  for (const auto kind : {concurrent_kernel, copy, peer_copy, memset}) {
    require_cupti("cuptiActivityEnable", kind);
  }
  std::atexit(send_times);
}

}  // namespace
}  // namespace warpgrade::speed

extern "C" __attribute__((visibility("default"))) int InitializeInjection() {
  using namespace warpgrade;
  static std::once_flag once;
  std::call_once(once, [] {
    channel::NamedRecord started{speed::kProbeStarted, {}};
    try {
      speed::start_probe();
    } catch (const std::exception& error) {
      started.fields["error"] = error.what();
    }
    channel::send(started);
  });
  return 1;  // the program runs on even if it cannot be timed
}
