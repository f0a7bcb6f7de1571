// The request that launches a kernel.
//
// The reply goes as soon as the launch is accepted, and the kernel then runs beside the host. Where
// the two share memory, what the host sees would depend on the machine's speed. So there the reply
// waits until the kernel has ended, or does nothing but poll.

#include <algorithm>
#include <cstring>
#include <numeric>

#include "vgpu/device/server/crash_note.h"
#include "vgpu/device/server/handlers.h"
#include "vgpu/device/server/launch_shape.h"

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

std::vector<void*> split_arguments(const KernelInfo& kernel, std::string& bytes) {
  const std::vector<uint32_t>& sizes = kernel.parameter_sizes;
  expect(std::accumulate(sizes.begin(), sizes.end(), size_t{0}) == bytes.size(),
         "its arguments do not fit the kernel");
  std::vector<void*> arguments;
  for (size_t offset = 0; const uint32_t size : sizes) {
    arguments.push_back(&bytes[offset]);
    offset += size;
  }
  return arguments;
}

void prepare_memory(Session& session, const std::string& arguments) {
  for (const Variable* variable : session.program.managed_variables()) {
    std::memcpy(variable->buffer->bytes, variable->managed->bytes,
                std::min(variable->buffer->size, variable->managed->size));
  }
  session.fresh.before_launch();
  // Arguments lie end to end, so a pointer can start after any int.
  for (size_t at = 0; at + sizeof(uint64_t) <= arguments.size(); at += sizeof(int)) {
    uint64_t word = 0;
    std::memcpy(&word, &arguments[at], sizeof word);
    if (const Buffer* buffer = session.allocations.live_at(word))
      session.provenance.remember(*buffer);
  }
}

/// Returns whether memory may have changed.
bool let_host_act(Session& session, RunningKernel& running) {
  running.waited_for_host = true;
  session.exchange->reply(protocol::Done{});
  if (running.host_is_blocked) return false;
  session.serve_meanwhile();
  return true;
}

LaunchResult run_kernel(Session& session, const KernelInfo& kernel, const protocol::Launch& request,
                        std::span<void* const> arguments, RunningKernel& running) {
  const CrashNote note(kernel.name);
  const double started = processor_seconds();
  session.running = &running;
  LaunchResult result =
      session.device.launch({.kernel = &kernel,
                             .grid = request.grid,
                             .block = request.block,
                             .dynamic_shared_bytes = static_cast<uint32_t>(request.shared_bytes),
                             .arguments = arguments,
                             .place = session.place(),
                             .stack_limit = session.limits[cudaLimitStackSize],
                             .heap_limit = session.limits[cudaLimitMallocHeapSize],
                             .wait_for_host = [&] { return let_host_act(session, running); }});
  session.running = nullptr;
  session.kernel_seconds += processor_seconds() - started;
  return result;
}

/// The part as the host can reach it: for a __managed__ variable, that is in its other copy.
Part on_host_side(const Session& session, const Part& part) {
  if (part.buffer->kind != BufferKind::variable) return part;
  for (const Variable* variable : session.program.managed_variables()) {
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

/// The counter is that of grid_group::sync, in cooperative_groups.h.
bool waits_for_grid(const LaunchResult& result) {
  return std::ranges::any_of(result.buffers, [](const BufferUse& use) {
    return use.buffer->name.find("__wg_blocks_arrived") != std::string::npos;
  });
}

void note_effects(Session& session, const KernelInfo& kernel, bool cooperative,
                  LaunchResult& result) {
  session.spoiler.spoil(result.printed);
  session.kernels.add_output(result.printed, result.assertions, session.place());
  const bool lacks_cooperation = !cooperative && waits_for_grid(result);
  if (lacks_cooperation) {
    session.log.add(
        {.kind = Kind::bad_launch,
         .place = session.place(),
         .message = "kernel '" + kernel.name +
                    "' synchronises its whole grid, but this launch is not cooperative",
         .hint = "Launch it with cudaLaunchCooperativeKernel, or split it into two kernels."});
  }
  const cudaError_t fault = fault_of(result.status);
  session.kernels.set_fault(lacks_cooperation ? cudaErrorLaunchFailure : fault);
}

protocol::Done launch_kernel(Session& session, const protocol::Launch& request) {
  require_no_kernel_running(session);
  const LoadedKernel& kernel = session.program.kernel(request.kernel);
  check_shape(kernel, request);
  std::string bytes = request.arguments;
  const std::vector<void*> arguments = split_arguments(*kernel.info, bytes);
  Stream& stream = stream_of(session, request.stream);
  if (session.kernels.faulted()) return {};
  if (session.pages.empty()) session.exchange->reply(protocol::Done{});

  prepare_memory(session, bytes);
  RunningKernel running{stream.id, session.timeline.advance(stream)};
  LaunchResult result = run_kernel(session, *kernel.info, request, arguments, running);
  session.fresh.after_launch();
  const Provenance::Launched launched = session.provenance.add_launch(result, session.place());
  if (!result.printed.empty()) session.returned.add_step(launched.step);
  note_effects(session, *kernel.info, request.cooperative, result);
  const std::vector<Touch> touches = note_buffer_uses(session, result);
  note_returns(session, launched.computed);
  // A kernel that talks with the host is meant to share memory with work that nothing orders.
  if (!running.waited_for_host) {
    session.timeline.note(stream, "kernel '" + kernel.info->name + "'", session.place(), touches);
  }
  return {};
}

}  // namespace

void add_launch_handlers(Handlers& handlers) { handlers.add(launch_kernel); }

}  // namespace warpgrade::vgpu::server
