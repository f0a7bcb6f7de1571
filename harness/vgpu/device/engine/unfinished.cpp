#include "vgpu/device/engine/unfinished.h"

#include <fmt/core.h>

#include "base/text.h"
#include "vgpu/device/check/reporter.h"

namespace warpgrade::vgpu {

Finding endless_finding(const Context& context) {
  const FollowedLane& followed = context.warp->followed;
  Finding finding = finding_at(
      context, followed.latch->site, context.warp->thread(followed.lane),
      "this loop never ends: the values that decide it keep coming back to what they were",
      "Check that the step is not zero, that the condition tests what the loop changes, and that "
      "the counter's type can reach the bound.");
  finding.kind = Kind::timeout;
  return finding;
}

Finding too_large_finding(const Launch& launch, const Budget& budget, const Reach& end) {
  const auto whole = static_cast<double>(budget.whole);
  const LaunchRequest& request = launch.request;
  const std::string kernel =
      fmt::format("kernel '{}', with {} of {},", launch.kernel.name,
                  counted(volume(request.grid), "block"), counted(volume(request.block), "thread"));
  const std::string affordable = fmt::format("the virtual GPU's budget of {:.2g}", whole);
  Finding finding{.kind = Kind::unsupported, .place = request.place};
  if (end.estimate > whole) {
    finding.message = fmt::format(
        "{} needs about {:.2g} warp instructions, which is {:.3g} times {}; {} checked", kernel,
        end.estimate, end.estimate / whole, affordable,
        end.finished_blocks == 0 ? "only the start of some blocks was"
                                 : fmt::format("{} of its blocks, from the first to the last, were",
                                               with_commas(end.finished_blocks)));
    finding.hint = "Shrink the problem, and with it the grid.";
  } else if (budget.instructions < budget.whole / 2) {
    finding.message =
        fmt::format("the launches up to this one of {} need more than {} warp instructions", kernel,
                    affordable);
    finding.hint =
        "Launch fewer times, or shrink the problem. If a loop on the host should have "
        "ended by now, check its condition.";
  } else {
    finding.message =
        fmt::format("{} needs more than {} warp instructions; {} of its blocks finished", kernel,
                    affordable, with_commas(end.finished_blocks));
    finding.hint =
        "Shrink the problem. If the kernel's loop should have ended by now, check its "
        "condition.";
    if (const Place& loop = launch.code.sites[end.site].place; loop.line != 0)
      finding.related.push_back({loop, "it was still running here"});
  }
  return finding;
}

}  // namespace warpgrade::vgpu
