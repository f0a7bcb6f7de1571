#include "vgpu/client/api.h"

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <utility>

#include "base/error.h"
#include "channel/writer.h"
#include "vgpu/client/executable.h"
#include "vgpu/client/findings.h"
#include "vgpu/client/host_time.h"
#include "vgpu/protocol/streams.h"

namespace warpgrade::vgpu::host {
namespace {

/// The documentation forbids every CUDA call there, but the driver lets these through.
bool works_in_callback(std::string_view name) {
  constexpr auto kLetThrough = std::to_array<std::string_view>(
      {"cudaGetDeviceCount", "cudaGetDeviceProperties", "cudaRuntimeGetVersion",
       "cudaDriverGetVersion", "cudaEventQuery", "cudaEventElapsedTime", "cudaEventSynchronize"});
  const bool is_cuda_call = name.starts_with("cu") || name == kLaunchName;
  return !is_cuda_call || std::ranges::count(kLetThrough, name) != 0;
}

}  // namespace

void begin_call(std::string_view name, bool needs_device) {
  stop_if_host_time_is_up();
  if (is_in_callback() && !works_in_callback(name)) {
    refuse(cudaErrorNotPermitted, "it is made inside a stream's callback",
           "A callback may not call CUDA. Let the main thread make this call, after it has waited "
           "for the stream.");
  }
  const cudaError_t sticky = the<Connection>().sticky_error();
  if (needs_device && sticky != cudaSuccess) throw Refusal{sticky};
}

const Caller& Call::caller() {
  if (!std::exchange(knows_place_, true)) caller_.place = student_place();
  return caller_;
}

uint64_t Call::stream(cudaStream_t handle) {
  if (handle == cudaStreamLegacy) return 0;
  if (handle != cudaStreamPerThread) return address_of(handle);
  // Never destroyed, since static destructors may call CUDA.
  thread_local auto* const own = new std::map<uint32_t, uint64_t>;
  uint64_t& stream = (*own)[caller_.device];
  if (stream == 0) stream = ask(protocol::CreateStream{}).value;
  return stream;
}

Data Call::copy_of(const Data& data) {
  if (!data.write) return {};
  const auto kept = std::make_shared<std::string>();
  data.write([&](const void* bytes, size_t count) {
    kept->append(static_cast<const char*>(bytes), count);
  });
  return {data.bytes, [kept](const Sink& sink) { sink(kept->data(), kept->size()); }};
}

cudaError_t Call::fail() {
  try {
    throw;
  } catch (const Refusal& refusal) {
    if (refusal.finding) report(finding_of(refusal, caller_.function, caller().place));
    return refusal.code;
  } catch (const Unsupported& lack) {
    report_here({.kind = Kind::unsupported,
                 .message = lack.what(),
                 .hint = "Grade it with --backend gpu, on a machine with an NVIDIA GPU."});
  } catch (const std::bad_alloc&) {
    report_here({.kind = Kind::memory_limit,
                 .message = std::string(caller_.function) + " ran out of memory",
                 .hint = "Check the sizes that the program allocates."});
  } catch (const std::exception& failure) {
    channel::send(channel::NamedRecord{channel::kRuntimeFailure, {{"message", failure.what()}}});
  }
  stop();
}

}  // namespace warpgrade::vgpu::host
