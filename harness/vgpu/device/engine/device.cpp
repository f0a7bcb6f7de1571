#include "vgpu/device/engine/device.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "vgpu/device/check/checks.h"
#include "vgpu/device/engine/grid_runner.h"
#include "vgpu/device/engine/repeats.h"
#include "vgpu/device/engine/side_by_side.h"
#include "vgpu/device/program/program.h"

namespace warpgrade::vgpu {
namespace {

void copy_arguments(Launch& launch) {
  const Kernel& kernel = launch.kernel;
  launch.parameters.resize(kernel.parameter_bytes);
  for (size_t i = 0; i < kernel.parameter_sizes.size(); ++i) {
    std::memcpy(launch.parameters.data() + kernel.parameter_offsets[i], launch.request.arguments[i],
                kernel.parameter_sizes[i]);
  }
}

void place_shared_arrays(Launch& launch) {
  for (SharedArray array : launch.kernel.shared_arrays) {
    if (array.id == kDynamicSharedId) {
      array.size = launch.request.dynamic_shared_bytes;
      array.declared_at = launch.request.place;
    }
    launch.shared_index_of_id.resize(
        std::max<size_t>(launch.shared_index_of_id.size(), array.id + 1), -1);
    launch.shared_index_of_id[array.id] = static_cast<int>(launch.shared_arrays.size());
    launch.shared_arrays.push_back(
        {array, static_cast<uint32_t>(align_up(launch.shared_bytes, kPaddingBytes))});
    launch.shared_bytes = launch.shared_arrays.back().offset + array.size;
  }
}

/// Frames here keep every argument on the stack, where a GPU has registers. So recursion gets many
/// times the limit, and a checker watches the limit itself.
uint32_t stack_bytes_for(const Kernel& kernel, uint64_t limit) {
  constexpr uint64_t kLargestLimit = 512 << 10;
  const uint64_t for_recursion = std::max<uint64_t>(32 << 10, 8 * std::min(limit, kLargestLimit));
  return kernel.stack_bytes + (kernel.recurses ? align_up(for_recursion, 16) : 0);
}

/// All of a request that decides what its launch does, short of using the heap.
std::string key_of(const LaunchRequest& request) {
  std::string key =
      fmt::format("{} {} {} {} {} ", fmt::ptr(request.kernel), fmt::join(request.grid, ","),
                  fmt::join(request.block, ","), request.dynamic_shared_bytes, request.stack_limit);
  const std::vector<uint32_t>& sizes = request.kernel->parameter_sizes;
  for (size_t i = 0; i < sizes.size(); ++i)
    key.append(static_cast<const char*>(request.arguments[i]), sizes[i]);
  return key;
}

}  // namespace

struct Device::Parts {
  Parts(FindingLog& log, const DeviceOptions& options)
      : log(log), options(options), checks(log), budget_left(options.instruction_budget) {}

  std::optional<Effects> replay(const std::string& key, const LaunchRequest& request) {
    // The origins of unset values are kept beside memory, where no copy of it has them.
    if (checks.knows_stored_origins()) return std::nullopt;
    // A launch that passes the budget is run, to show where it stops.
    std::optional<Effects> effects = repeats.replay(key, [&](const Effects& earlier) {
      return budget_left > (options.budget_is_limit ? earlier.result.instructions : 0);
    });
    if (effects) {
      checks.add_repeat(static_cast<const Kernel&>(*request.kernel), effects->result.figures,
                        effects->sites, effects->input_bytes_read);
    }
    return effects;
  }

  Effects launch(LaunchRequest request) {
    Effects effects;
    Launch launch{request, static_cast<const Kernel&>(*request.kernel), program.code(), memory,
                  effects.result};
    if (request.wait_for_host) {
      request.wait_for_host = [&launch, wait = request.wait_for_host] {
        launch.is_self_contained = false;
        return wait();
      };
    }
    copy_arguments(launch);
    place_shared_arrays(launch);
    launch.stack_bytes = stack_bytes_for(launch.kernel, request.stack_limit);
    patterns.habits.resize(launch.code.sites.size());
    Context context{launch, checks, patterns};
    const uint64_t input_bytes_read = checks.input_bytes_read();
    frames.begin_launch();
    checks.begin_launch(launch);
    effects.result.status = run(context);
    effects.sites = checks.end_launch(launch);
    effects.input_bytes_read = checks.input_bytes_read() - input_bytes_read;
    effects.effort = effects.result.instructions;
    effects.is_self_contained = launch.is_self_contained && !checks.knows_stored_origins();
    return effects;
  }

  LaunchStatus run(Context& context) {
    Budget budget{budget_left, options.instruction_budget, options.budget_is_limit};
    bool showed_progress = false;
    if (options.on_progress) {
      budget.on_progress = [&](uint64_t finished_blocks, uint64_t blocks) {
        showed_progress = true;
        options.on_progress(context.launch.kernel.name, finished_blocks, blocks);
      };
    }
    if (options.jobs > 1) {
      budget.run_rest = [&](const Budget& left, uint64_t first) {
        Launch& launch = context.launch;
        // A kernel that could not be shared once mostly cannot the next time.
        if (kept_in_order.contains(&launch.kernel)) return false;
        const bool ran = may_run_side_by_side(launch) &&
                         run_side_by_side(launch, checks, left, first, options.jobs);
        if (!ran) kept_in_order.insert(&launch.kernel);
        shared_launches += ran ? 1 : 0;
        return ran;
      };
    }
    GridEnd end = run_grid(context, frames, budget);
    std::ranges::sort(context.launch.result.buffers, {},
                      [](const BufferUse& use) { return use.buffer->address; });
    if (showed_progress) options.on_progress({}, 0, 0);
    if (!end.finding) return end.status;
    log.add(std::move(*end.finding));
    if (end.status == LaunchStatus::unsupported && options.on_too_large) options.on_too_large();
    return end.status;
  }

  FindingLog& log;
  DeviceOptions options;
  std::set<const Kernel*> kept_in_order;
  uint64_t shared_launches = 0;
  Memory memory;
  Program program{memory};
  FramePool frames;
  PatternTable patterns;
  Checks checks;
  Repeats repeats{memory, log};
  uint64_t budget_left;
};

Device::Device(FindingLog& log, const DeviceOptions& options)
    : parts_(std::make_unique<Parts>(log, options)) {}

Device::~Device() = default;

int Device::load(std::string_view ptx, int image) { return parts_->program.add_unit(ptx, image); }

const KernelInfo* Device::find_kernel(int unit, std::string_view symbol) {
  return parts_->program.kernel(unit, std::string(symbol));
}

Buffer* Device::find_variable(int unit, std::string_view symbol) {
  return parts_->program.variable(unit, std::string(symbol));
}

void Device::reset_variables(int image) { parts_->program.reset_variables(image); }

LaunchResult Device::launch(const LaunchRequest& request) {
  const std::string key = key_of(request);
  std::optional<Effects> effects = parts_->replay(key, request);
  if (!effects) effects = parts_->repeats.run(key, [&] { return parts_->launch(request); });
  const uint64_t cost =
      parts_->options.budget_is_limit ? effects->result.instructions : effects->effort;
  parts_->budget_left -= std::min(parts_->budget_left, cost);
  return std::move(effects->result);
}

Memory& Device::memory() { return parts_->memory; }

std::vector<KernelProfile> Device::kernel_profiles() const {
  return parts_->checks.kernel_profiles(parts_->program.code());
}

std::optional<Finding> Device::blame_unset(const Buffer& buffer, uint64_t offset,
                                           uint64_t size) const {
  return parts_->checks.blame_unset(buffer, offset, size);
}

uint64_t Device::shared_launches() const { return parts_->shared_launches; }

uint64_t Device::input_bytes_read() const { return parts_->checks.input_bytes_read(); }

}  // namespace warpgrade::vgpu
