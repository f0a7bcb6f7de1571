#include "vgpu/device/check/limits.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "vgpu/device/core/symbol_names.h"

namespace warpgrade::vgpu {
namespace {

constexpr uint64_t kConstantBytes = 64 << 10;
constexpr uint32_t kBlockRegisters = 64 << 10;
constexpr uint32_t kThreadRegisters = 255;
/// For addresses and a loop's counter.
constexpr uint32_t kSpareRegisters = 4;
/// A call that is not the last of a chain saves at least its return address and a register.
constexpr uint64_t kCallBytes = 16;

/// Looks only as far back as any real cycle of calls is long.
bool is_called_by_itself(const Frame& frame) {
  const Frame* caller = frame.caller;
  for (int hops = 0; hops < 16 && caller != nullptr; ++hops, caller = caller->caller) {
    if (caller->function == frame.function) return true;
  }
  return false;
}

/// The most registers that hold data across a barrier or the top of a loop. An assembler can work
/// out other values again, or later, but it must keep these.
uint32_t registers_kept(const DataFlow& flow) {
  std::vector<int> change(flow.size() + 1);
  for (DataFlow::Index index = 0; index < flow.size(); ++index) {
    for (const std::string_view name : flow.results(index)) {
      const DataFlow::Indices& writers = flow.writers(name);
      const bool holds_data = writers.size() > 1 || reads_memory(flow.at(index));
      if (writers[0] != index || !holds_data || flow.readers(name).empty() ||
          name.starts_with("%p"))
        continue;
      const int words = name.starts_with("%rd") || name.starts_with("%fd") ? 2 : 1;
      change[index] += words;
      change[std::max(index, flow.readers(name).back())] -= words;
    }
  }
  std::partial_sum(change.begin(), change.end(), change.begin());
  int most = 0;
  for (DataFlow::Index index = 0; index < flow.size(); ++index) {
    if (is_one_of(flow.at(index), {"bar", "barrier"})) most = std::max(most, change[index]);
    for (const DataFlow::Index next : flow.successors(index)) {
      if (next < index) most = std::max(most, std::min(change[next], change[index]));
    }
  }
  return most;
}

}  // namespace

void LimitChecker::on_block_start(const Context& context) {
  const std::pair launch{&context.launch.kernel, context.block->warps.size()};
  if (std::exchange(latest_, launch) == launch || !checked_.insert(launch).second) return;
  check_constant_memory(context);
  check_registers(context);
}

void LimitChecker::check_constant_memory(const Context& context) {
  uint64_t total = 0;
  const ptx::Variable* largest = nullptr;
  for (const ptx::Variable& variable : context.launch.kernel.module->variables) {
    // clang also puts `const` tables there, which nvcc leaves in global memory. They have values.
    if (variable.space != "const" || variable.is_extern || !variable.initial.empty()) continue;
    total += variable.size;
    if (largest == nullptr || variable.size > largest->size) largest = &variable;
  }
  if (total <= kConstantBytes) return;
  reporter_.report(Kind::bad_launch, Severity::error, 0, 0, [&] {
    return Finding{
        .place = context.launch.request.place,
        .message = fmt::format("this file's __constant__ variables take {} bytes, '{}' the most, "
                               "and nvcc refuses more than {}",
                               total, variable_name(largest->name), kConstantBytes),
        .hint = "Make the large array __device__, or allocate it with cudaMalloc."};
  });
}

void LimitChecker::check_registers(const Context& context) {
  const Kernel& kernel = context.launch.kernel;
  const ptx::Function& source = *kernel.function->source;
  const size_t threads = context.block->warps.size() * kWarpSize;
  const uint32_t allowed = kBlockRegisters / threads / 8 * 8;
  // Under __launch_bounds__ the assembler spills what does not fit.
  if (allowed >= kThreadRegisters || source.max_threads != 0 ||
      kernel.function->row_count < allowed)
    return;
  const uint32_t needed = registers_kept(reporter_.flow_of(source)) + kSpareRegisters;
  if (needed <= allowed) return;
  reporter_.report(Kind::bad_launch, Severity::warning, 0, kernel.function->id, [&] {
    return Finding{
        .place = context.launch.request.place,
        .message = fmt::format(
            "kernel '{}' seems to need at least {} registers for each thread, and a block of {} "
            "threads has only {} each; on a GPU the launch then fails with "
            "cudaErrorLaunchOutOfResources",
            kernel.name, std::min(needed, kThreadRegisters), volume(context.launch.request.block),
            allowed),
        .hint = "Use smaller blocks, or give the kernel __launch_bounds__ with the block's size."};
  });
}

void LimitChecker::on_call(const Context& context, Mask lanes) {
  const Frame& frame = *context.frame;
  const Function& function = *frame.function;
  const uint64_t locals =
      std::max(function.locals_end, function.locals_offset) - function.locals_offset;
  if (stack_in_use_.size() <= frame.id) stack_in_use_.resize(frame.id + 1);
  // A kernel's own frame is sized by the driver, whatever the limit.
  const uint64_t in_use = stack_in_use_[frame.id] =
      frame.caller == nullptr ? 0 : stack_in_use_[frame.caller->id] + locals + kCallBytes;
  const uint64_t limit = context.launch.request.stack_limit;
  if (in_use <= limit || !is_called_by_itself(frame)) return;
  const auto call = std::ranges::find(function.code, Flow::call, &Instruction::flow);
  const SiteId site = call == function.code.end() ? 0 : call->site;
  reporter_.report(Kind::crash, Severity::warning, site, 0, [&] {
    Finding finding = finding_at(
        context, site, context.warp->thread(first_lane(lanes)),
        fmt::format(
            "at {} calls deep, '{}' has used up the {} bytes of a thread's stack; a GPU may "
            "stop the kernel there",
            frame.depth, function.name, limit),
        "Raise the limit before the launch with cudaDeviceSetLimit(cudaLimitStackSize, bytes), or "
        "turn the recursion into a loop.");
    finding.related.push_back({context.launch.request.place, "launched here"});
    return finding;
  });
}

}  // namespace warpgrade::vgpu
