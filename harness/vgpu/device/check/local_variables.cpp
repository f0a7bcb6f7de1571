#include "vgpu/device/check/local_variables.h"

#include <fmt/core.h>

#include <algorithm>

#include "vgpu/device/check/faults.h"

namespace warpgrade::vgpu {
namespace {

bool is_alive(const Context& context, uint32_t tag) {
  for (const Frame* frame = context.frame; frame != nullptr; frame = frame->caller) {
    for (const auto& [offset, each] : frame->function->locals) {
      if (each == tag) return true;
    }
  }
  return false;
}

void report_stray(Reporter& reporter, const Context& context, const Access& access, int lane) {
  const SiteId site = access.instruction->site;
  const bool alive = is_alive(context, access.region.array);
  reporter.report(
      alive ? Kind::out_of_bounds : Kind::use_after_free, Severity::error, site, 0, [&] {
        return finding_at(
            context, site, context.warp->thread(lane),
            fmt::format("the kernel {} {}", verb_for(access.action),
                        alive ? "outside a local array, among the thread's other variables"
                              : "a local variable of a function that has returned"),
            alive ? kLocalHint : kDanglingHint);
      });
}

}  // namespace

bool is_in_variable(const Context& context, uint32_t tag, uint64_t begin, uint64_t end) {
  if (tag == 0) return true;
  const Frame* frame = context.frame;
  while (frame->stack_offset > begin) frame = frame->caller;
  const Function& function = *frame->function;
  const auto next = function.locals.upper_bound(begin - frame->stack_offset);
  if (next == function.locals.begin() || std::prev(next)->second != tag) return false;
  const auto size = function.local_sizes.find(std::prev(next)->first);
  return end - frame->stack_offset <= (size != function.local_sizes.end()
                                           ? size->first + size->second
                                       : next != function.locals.end() ? next->first
                                                                       : function.locals_end);
}

[[gnu::noinline]] void check_local_access(Reporter& reporter, const Context& context,
                                          const Access& access) {
  const uint32_t tag = access.region.array;
  const auto own_offset = [&](int lane) {
    return access.offsets[lane] - lane * context.launch.stack_bytes;
  };
  uint32_t lowest = UINT32_MAX;
  uint32_t highest = 0;
  for (const int lane : EachLane{access.lanes}) {
    lowest = std::min(lowest, own_offset(lane));
    highest = std::max(highest, own_offset(lane));
  }
  if (is_in_variable(context, tag, lowest, uint64_t{highest} + access.size)) return;
  for (const int lane : EachLane{access.lanes}) {
    if (!is_in_variable(context, tag, own_offset(lane), uint64_t{own_offset(lane)} + access.size))
      report_stray(reporter, context, access, lane);
  }
}

}  // namespace warpgrade::vgpu
