#include "vgpu/device/server/session.h"

#include <ctime>

namespace warpgrade::vgpu::server {
namespace {

bool follows_running_kernel(const Session& session, const StreamClock& point) {
  return session.running != nullptr &&
         tick_of(point, session.running->stream) >= session.running->tick;
}

}  // namespace

Session::Session(Settings given, std::function<void(const Finding&)> announce)
    : settings(std::move(given)), log(std::move(announce)), device(log, settings.engine) {
  while (gpus.size() < settings.devices)
    gpus.push_back({{device, settings.program_folder, static_cast<int>(gpus.size())}});
}

Stream& stream_of(Session& session, uint64_t handle) {
  if (handle == 0) return session.timeline.default_stream(session.current());
  Stream* found = session.timeline.find_stream(handle);
  if (found == nullptr) {
    refuse(
        cudaErrorInvalidResourceHandle, "the stream was never created, or has been destroyed",
        "Call cudaStreamCreate before a stream's first use, and cudaStreamDestroy after its last.");
  }
  return *found;
}

Stream& ready_stream(Session& session, uint64_t handle) {
  Stream& stream = stream_of(session, handle);
  if (session.running != nullptr &&
      follows_running_kernel(session, session.timeline.mark(stream))) {
    throw Busy{};
  }
  return stream;
}

void require_no_kernel_running(const Session& session) {
  if (session.running != nullptr) throw Busy{};
}

void wait_for(Session& session, const StreamClock& point) {
  if (follows_running_kernel(session, point)) throw Busy{};
  session.timeline.host_waits(point);
  session.libraries.release_results();
  session.kernels.host_has_waited();
}

void wait_for_device(Session& session) {
  if (session.gpus.size() == 1) return wait_for_all_devices(session);
  wait_for(session, session.timeline.work_on(session.current()));
}

void wait_for_all_devices(Session& session) {
  require_no_kernel_running(session);
  session.timeline.host_waits_for_all();
  session.libraries.release_results();
  session.kernels.host_has_waited();
}

void charge_memory(Session& session, const Buffer& buffer, uint64_t bytes) {
  if (session.allocations.fill(buffer, bytes) <= session.settings.memory_bytes) return;
  session.log.add(
      {.kind = Kind::memory_limit,
       .place = session.place(),
       .message = "the program used more than " +
                  std::to_string(session.settings.memory_bytes >> 20) + " MiB of device memory",
       .hint = "Check the sizes that you allocate, and free what you allocate in a loop.",
       .buffer = buffer.describe()});
  throw RunOver{};
}

void release(Session& session, Buffer& buffer) {
  const Range range = range_of(buffer);
  if (is_on_host(buffer)) {
    session.timeline.unwatch(range);
    session.fresh.touch(range);
    session.unset_on_host.forget(range);
  }
  session.provenance.forget(range);
  session.allocations.release(buffer, session.place());
}

double processor_seconds() {
  return static_cast<double>(std::clock()) / static_cast<double>(CLOCKS_PER_SEC);
}

}  // namespace warpgrade::vgpu::server
