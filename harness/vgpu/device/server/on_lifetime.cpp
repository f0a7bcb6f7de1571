// Requests that end the life of all that is on the device: a reset, and the program's exit.

#include "vgpu/device/server/handlers.h"
#include "vgpu/protocol/kernels.h"

namespace warpgrade::vgpu::server {
namespace {

std::vector<uint64_t> reset_device(Session& session, const protocol::Reset&) {
  require_no_kernel_running(session);
  session.kernels.release_output();
  session.kernels.clear_fault();
  const uint32_t device = session.current();
  session.timeline.host_waits(session.timeline.work_on(device));
  std::vector<uint64_t> on_host;
  for (Buffer* buffer : session.allocations.live()) {
    if (session.allocations.device_of(*buffer).value_or(device) != device) continue;
    if (is_on_host(*buffer)) on_host.push_back(buffer->address);
    release(session, *buffer);
  }
  session.resets.insert(session.place());
  session.gpu().program.reset();
  session.gpu().limits = kDefaultLimits;
  session.gpu().peers.clear();
  for (Gpu& other : session.gpus) other.peers.erase(device);
  return on_host;
}

void report_leaks(Session& session) {
  for (const Buffer* buffer : session.allocations.live()) {
    const HostAllocation* host = session.allocations.on_host(buffer->address);
    if (buffer->kind != BufferKind::device && (host == nullptr || !host->owned())) continue;
    const std::string call = buffer->kind == BufferKind::pinned ? "cudaFreeHost" : "cudaFree";
    session.log.add(
        {.kind = Kind::leak,
         .severity = Severity::warning,
         .place = buffer->allocated_at,
         .message = "the memory allocated here (" + bytes_text(buffer->size) + ") is never freed",
         .hint = "Call " + call + " when you have finished with it.",
         .buffer = buffer->describe()});
  }
}

protocol::Done finish(Session& session, const protocol::Finish&) {
  require_no_kernel_running(session);
  if (const Place* launch = session.kernels.unawaited_output()) {
    session.log.add(
        {.kind = Kind::missing_sync,
         .severity = Severity::warning,
         .place = *launch,
         .message =
             "the program ends without waiting for this kernel, so a GPU may lose what it prints",
         .hint = "Call cudaDeviceSynchronize after the launch."});
  }
  session.kernels.release_output();
  session.short_copies.report(session.log);
  // After a kernel's fault cudaFree fails, so the program could not have freed anything.
  if (!session.kernels.faulted()) report_leaks(session);
  return {};
}

}  // namespace

void add_lifetime_handlers(Handlers& handlers) {
  handlers.add(reset_device, Handlers::Needs::nothing);
  handlers.add(finish, Handlers::Needs::nothing);
}

}  // namespace warpgrade::vgpu::server
