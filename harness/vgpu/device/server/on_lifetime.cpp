// Requests that end the life of all that is on the device: a reset, and the program's exit.

#include "vgpu/device/server/handlers.h"
#include "vgpu/protocol/kernels.h"

namespace warpgrade::vgpu::server {
namespace {

protocol::Done reset_device(Session& session, const protocol::Reset&) {
  require_no_kernel_running(session);
  session.kernels.release_output();
  session.kernels.clear_fault();
  session.timeline.host_waits_for_all();
  for (Buffer* buffer : session.allocations.live()) release(session, *buffer);
  session.reset_at = session.place();
  session.program.reset();
  session.limits = kDefaultLimits;
  return {};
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
