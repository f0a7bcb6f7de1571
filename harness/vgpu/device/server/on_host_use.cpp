// Requests that tell of the host's own use of memory.

#include "vgpu/device/core/symbol_names.h"
#include "vgpu/device/server/handlers.h"
#include "vgpu/protocol/kernels.h"
#include "vgpu/protocol/memory.h"

namespace warpgrade::vgpu::server {
namespace {

void report_early_access(Session& session, const protocol::HostAccess& access,
                         const PendingTouch& work) {
  const uint64_t first = std::max(access.range.begin, work.range.begin);
  const Buffer* buffer = session.allocations.live_at(first);
  const uint8_t used =
      work.mode == Touch::read ? kByteInputRead | kByteKernelWritten : kByteKernelWritten;
  const bool sure = work.dense || (buffer != nullptr && (*state_at(*buffer, first) & used) != 0);
  // The host's write may be an atomic too, which is how the two are meant to share a counter.
  const bool may_be_atomic = access.writes && work.mode == Touch::atomic;
  session.log.add({.kind = Kind::missing_sync,
                   .severity = sure && !may_be_atomic ? Severity::error : Severity::warning,
                   .place = session.place(),
                   .message = std::string("the host ") + (access.writes ? "writes" : "reads") +
                              " memory that " + work.work + " may still be " +
                              (work.mode == Touch::read ? "reading" : "writing"),
                   .hint =
                       "Launches and asynchronous copies return before their work is done. Call "
                       "cudaDeviceSynchronize or cudaStreamSynchronize before this line.",
                   .related = {{work.place, "started here"}},
                   .buffer = buffer != nullptr ? std::optional(buffer->describe()) : std::nullopt});
}

/// Where the host's first use of shared memory is to read results, the cells that were left out
/// are as unset as those of a copy.
void end_fresh_memory(Session& session, const protocol::HostAccess& access) {
  UnsetGatherer gatherer(session.device, session.place());
  const Buffer* buffer = access.writes ? nullptr : session.fresh.partly_set_at(access.range.begin);
  if (buffer != nullptr) gatherer.add_never_written({buffer, range_of(*buffer)}, buffer->address);
  session.fresh.touch(access.range);
  for (const protocol::UnsetBytes& bytes : gatherer.gathered()) {
    for (const Range& run : bytes.runs)
      session.spoiler.spoil_unset(bytes_at(*buffer, run.begin), run.size());
  }
  session.unset_on_host.add(gatherer.gathered());
}

protocol::Done host_access(Session& session, const protocol::HostAccess& access) {
  end_fresh_memory(session, access);
  session.unset_on_host.host_touches(access, session.place(), session.log);
  if (const PendingTouch* work = session.timeline.clash_with_host(access.range, access.writes)) {
    report_early_access(session, access, *work);
  }
  // One look at each piece of work is enough, and a sanitizer report for every access is slow.
  session.timeline.unwatch(access.range.widened_to(kSanitizerGroup));
  return {};
}

protocol::Done use_stand_in(Session& session, const protocol::UseStandIn& use) {
  const Variable* variable = session.gpu().program.variable_at(use.host);
  expect(variable != nullptr, "it names no variable of this program");
  // Some programs use the stand-in as a host variable of its own, and copy between the two.
  const bool misses_result = !use.writes && use.holds_only_zeros && variable->buffer != nullptr &&
                             session.provenance.any_computed(range_of(*variable->buffer));
  session.log.add({.kind = Kind::device_pointer_on_host,
                   .severity = misses_result ? Severity::error : Severity::warning,
                   .place = session.place(),
                   .message = std::string("host code ") + (use.writes ? "writes" : "reads") +
                              " the device variable '" + variable_name(variable->symbol) +
                              "', but reaches only a stand-in that kernels never see",
                   .hint = use.writes ? "Set it with cudaMemcpyToSymbol."
                                      : "Fetch it with cudaMemcpyFromSymbol."});
  return {};
}

protocol::Done hand_in(Session& session, const protocol::HandIn& request) {
  expect(request.range.begin <= request.range.end &&
             request.range.size() <= protocol::kLargestTracedAnswer && !session.traced_answer,
         "it hands in no first answer");
  std::string& answer = session.traced_answer.emplace(request.range.size(), '\0');
  session.exchange->read_data(answer.data(), answer.size());
  session.transfers.answer_bytes_from_kernels =
      session.returned.trace_answer(request.range.begin, std::as_bytes(std::span(answer)));
  return {};
}

}  // namespace

void add_host_use_handlers(Handlers& handlers) {
  handlers.add(host_access, Handlers::Needs::nothing);
  handlers.add(use_stand_in, Handlers::Needs::nothing);
  handlers.add(hand_in, Handlers::Needs::nothing);
}

}  // namespace warpgrade::vgpu::server
