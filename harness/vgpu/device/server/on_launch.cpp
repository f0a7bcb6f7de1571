// The request that launches a kernel.
//
// The reply goes as soon as the launch is accepted, and the kernel then runs beside the host. Where
// the two share memory, what the host sees would depend on the machine's speed. So there the reply
// waits until the kernel has ended, or does nothing but poll.

#include <algorithm>
#include <numeric>

#include "vgpu/device/server/crash_note.h"
#include "vgpu/device/server/device_work.h"
#include "vgpu/device/server/handlers.h"
#include "vgpu/device/server/launch_shape.h"

namespace warpgrade::vgpu::server {
namespace {

struct PlacedLaunch {
  protocol::Launch request;
  Place place;
};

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

/// Returns whether memory may have changed.
bool let_host_act(Session& session, RunningKernel& running) {
  running.waited_for_host = true;
  session.exchange->reply(protocol::Done{});
  if (running.host_is_blocked) return false;
  session.serve_meanwhile();
  return true;
}

LaunchResult run_kernel(Session& session, const KernelInfo& kernel, const PlacedLaunch& launch,
                        std::span<void* const> arguments, RunningKernel& running) {
  const protocol::Launch& request = launch.request;
  const CrashNote note(kernel.name);
  const double started = processor_seconds();
  session.running = &running;
  LaunchResult result =
      session.device.launch({.kernel = &kernel,
                             .grid = request.grid,
                             .block = request.block,
                             .dynamic_shared_bytes = static_cast<uint32_t>(request.shared_bytes),
                             .arguments = arguments,
                             .place = launch.place,
                             .stack_limit = session.gpu().limits[cudaLimitStackSize],
                             .heap_limit = session.gpu().limits[cudaLimitMallocHeapSize],
                             .wait_for_host = [&] { return let_host_act(session, running); }});
  session.running = nullptr;
  session.kernel_seconds += processor_seconds() - started;
  return result;
}

/// The counter is that of grid_group::sync, in cooperative_groups.h.
bool waits_for_grid(const LaunchResult& result) {
  return std::ranges::any_of(result.buffers, [](const BufferUse& use) {
    return use.buffer->name.find("__wg_blocks_arrived") != std::string::npos;
  });
}

void refuse_lack_of_cooperation(Session& session, const KernelInfo& kernel, const Place& place) {
  session.log.add(
      {.kind = Kind::bad_launch,
       .place = place,
       .message = "kernel '" + kernel.name +
                  "' synchronises its whole grid, but this launch is not cooperative",
       .hint = "Launch it with cudaLaunchCooperativeKernel, or split it into two kernels."});
  session.kernels.set_fault(cudaErrorLaunchFailure);
}

/// Returns the launches that the kernel's threads made.
std::vector<ChildLaunch> run_launch(Session& session, const KernelInfo& kernel, PlacedLaunch launch,
                                    Stream& stream) {
  const bool is_students =
      !kernel.symbol.starts_with("_ZN3cub") && !kernel.symbol.starts_with("_ZN6thrust");
  const std::vector<void*> arguments = split_arguments(kernel, launch.request.arguments);
  if (is_students) session.libraries.release_results();
  begin_work(session, launch.request.arguments);
  RunningKernel running{stream.id, session.timeline.advance(stream)};
  LaunchResult result = run_kernel(session, kernel, launch, arguments, running);
  // A kernel that talks with the host is meant to share memory with work that nothing orders.
  end_work(session,
           {"kernel '" + kernel.name + "'", running.waited_for_host ? nullptr : &stream,
            kernel.libraries, launch.place, is_students},
           result);
  if (!launch.request.cooperative && waits_for_grid(result))
    refuse_lack_of_cooperation(session, kernel, launch.place);
  return std::move(result.children);
}

/// Each child runs, with all its own, once its parent has ended. That is one of the orders that
/// CUDA allows, since a parent cannot wait for a child.
void run_children(Session& session, uint64_t file, std::vector<ChildLaunch> children,
                  Stream& stream) {
  constexpr size_t kMostDescendants = 100'000;
  std::vector<ChildLaunch> pending;
  for (size_t count = 0; !session.kernels.faulted(); ++count) {
    std::ranges::stable_partition(children, [](const ChildLaunch& child) {
      return child.shape.stream != address_of(cudaStreamTailLaunch);
    });
    pending.insert(pending.end(), children.rbegin(), children.rend());
    children.clear();
    if (pending.empty()) return;
    const ChildLaunch child = std::move(pending.back());
    pending.pop_back();
    if (count == kMostDescendants) {
      session.log.add(
          {.kind = Kind::timeout,
           .place = child.place,
           .message = "kernels were still launching others here after 100,000 launches",
           .hint = "Check that the recursion has a base case that every launch reaches."});
      throw RunOver{};
    }
    const protocol::Launch request{{file, child.symbol},     child.shape.grid, child.shape.block,
                                   child.shape.shared_bytes, stream.id,        false,
                                   child.arguments};
    try {
      const LoadedKernel& kernel = session.gpu().program.kernel(request.kernel);
      check_shape(kernel, request);
      children = run_launch(session, *kernel.info, {request, child.place}, stream);
    } catch (const Refusal& refusal) {
      if (refusal.finding) session.log.add(finding_of(refusal, "the launch", child.place));
    }
  }
}

protocol::Done launch_kernel(Session& session, const protocol::Launch& request) {
  require_no_kernel_running(session);
  // While a kernel waits for the host, no other device's code could be loaded.
  for (Gpu& gpu : session.gpus) gpu.program.load();
  const LoadedKernel& kernel = session.gpu().program.kernel(request.kernel);
  check_shape(kernel, request);
  Stream& stream = stream_of(session, request.stream);
  if (session.kernels.faulted()) return {};
  if (session.pages.empty()) session.exchange->reply(protocol::Done{});
  run_children(session, request.kernel.file,
               run_launch(session, *kernel.info, {request, session.place()}, stream), stream);
  return {};
}

}  // namespace

void add_launch_handlers(Handlers& handlers) { handlers.add(launch_kernel); }

}  // namespace warpgrade::vgpu::server
