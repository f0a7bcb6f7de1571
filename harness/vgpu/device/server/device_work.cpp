#include "vgpu/device/server/device_work.h"

#include <algorithm>
#include <cstring>

#include "vgpu/device/server/peers.h"

namespace warpgrade::vgpu::server {
namespace {

/// Throws RunOver for a status that no program could go on from.
cudaError_t fault_of(LaunchStatus status) {
  switch (status) {
    case LaunchStatus::completed:
      return cudaSuccess;
    case LaunchStatus::illegal_address:
    case LaunchStatus::stack_overflow:
      return cudaErrorIllegalAddress;
    case LaunchStatus::misaligned_address:
      return cudaErrorMisalignedAddress;
    case LaunchStatus::assertion_failed:
      return cudaErrorAssert;
    case LaunchStatus::trapped:
      return cudaErrorLaunchFailure;
    default:
      throw RunOver{};
  }
}

/// The part as the host can reach it: for a __managed__ variable, that is in its other copy.
Part on_host_side(const Session& session, const Part& part) {
  if (part.buffer->kind != BufferKind::variable) return part;
  for (const Variable* variable : session.gpu().program.managed_variables()) {
    if (variable->buffer != part.buffer) continue;
    const uint64_t begin = variable->managed->address + (part.range.begin - part.buffer->address);
    const Range range = range_of(*variable->managed).within({begin, begin + part.range.size()});
    return range.empty() ? part : Part{variable->managed, range};
  }
  return part;
}

void fetch_managed_variable(Session& session, const Part& to, const Part& from) {
  const uint64_t size = to.range.size();
  std::memcpy(bytes_at(*to.buffer, to.range.begin), bytes_at(*from.buffer, from.range.begin), size);
  std::memcpy(state_at(*to.buffer, to.range.begin), state_at(*from.buffer, from.range.begin), size);
  session.provenance.add_copy(to.range, from.range.begin);
}

void watch_unset_results(Session& session, const Part& written, Range on_host) {
  UnsetGatherer unset(session.device, session.place());
  unset.add_made_by_kernels(
      {written.buffer, {written.range.begin, written.range.begin + on_host.size()}}, on_host.begin);
  session.unset_on_host.forget(on_host);
  session.unset_on_host.add(unset.gathered());
}

std::vector<Touch> note_buffer_uses(Session& session, const LaunchResult& result) {
  const Counters& counters = result.figures.counters;
  const uint64_t stored = counters.global_store_bytes + counters.global_atomics * sizeof(uint64_t);
  std::vector<Touch> touches;
  for (const BufferUse& use : result.buffers) {
    for (const auto& [extent, mode] : {std::pair(use.read, Touch::read),
                                       {use.written, Touch::write},
                                       {use.updated, Touch::atomic}}) {
      const Part part = part_of(use, {extent});
      if (part.range.empty()) continue;
      const Part seen = on_host_side(session, part);
      touches.push_back(
          {.range = seen.range, .mode = mode, .dense = false, .on_host = is_on_host(*seen.buffer)});
      if (mode == Touch::read) continue;
      if (seen.buffer != part.buffer) fetch_managed_variable(session, seen, part);
      if (is_on_host(*seen.buffer)) watch_unset_results(session, part, seen.range);
      charge_memory(session, *part.buffer, std::min(part.range.size(), stored));
    }
  }
  return touches;
}

/// What a kernel computes in memory that the host can reach has thereby been returned.
void note_returns(Session& session, const std::vector<Part>& computed) {
  for (const Part& written : computed) {
    const Part part = on_host_side(session, written);
    if (!is_on_host(*part.buffer)) continue;
    session.transfers.result_bytes_returned +=
        session.returned.add(part.range.begin, part, session.provenance);
    if (!session.spoiler.is_on()) continue;
    for (const Range& run : session.provenance.computed_in(part)) {
      session.spoiler.spoil(bytes_at(*part.buffer, run.begin), run);
    }
  }
}

}  // namespace

void begin_work(Session& session, const std::string& arguments) {
  for (const Variable* variable : session.gpu().program.managed_variables()) {
    std::memcpy(variable->buffer->bytes, variable->managed->bytes,
                std::min(variable->buffer->size, variable->managed->size));
  }
  session.fresh.before_work(FreshMemory::kEverywhere);
  // Arguments lie end to end, so a pointer can start after any int.
  for (size_t at = 0; at + sizeof(uint64_t) <= arguments.size(); at += sizeof(int)) {
    uint64_t word = 0;
    std::memcpy(&word, &arguments[at], sizeof word);
    if (const Buffer* buffer = session.allocations.live_at(word))
      session.provenance.remember(*buffer);
  }
}

Step end_work(Session& session, const DeviceWork& work, LaunchResult& result) {
  session.fresh.after_work(FreshMemory::kEverywhere);
  const Provenance::Launched launched =
      session.provenance.add_launch(result, work.place, work.is_students);
  if (!result.printed.empty()) session.returned.add_step(launched.step);
  session.spoiler.spoil(result.printed);
  session.kernels.add_output(result.printed, result.assertions, work.place);
  session.kernels.set_fault(fault_of(result.status));
  check_peer_access(session, work, result);
  const std::vector<Touch> touches = note_buffer_uses(session, result);
  note_returns(session, launched.computed);
  session.libraries.note(work.libraries, work.place, result, launched);
  if (work.stream != nullptr) session.timeline.note(*work.stream, work.title, work.place, touches);
  return launched.step;
}

}  // namespace warpgrade::vgpu::server
