#include "vgpu/device/check/unset_origins.h"

#include <fmt/core.h>

namespace warpgrade::vgpu {
namespace {

constexpr Mark kFirstOrigin = kNeverWritten + 1;

std::string_view fate_at(Sink sink) {
  return sink == Sink::address  ? "is used in an address"
         : sink == Sink::branch ? "decides a branch"
                                : "reaches global memory";
}

}  // namespace

Mark UnsetOrigins::of_read(const Context& context, const Access& access) {
  const Region& region = access.region;
  const uint64_t identity = region.buffer != nullptr ? region.buffer->address : region.array;
  const SiteId site = access.instruction->site;
  if (const auto known = marks_.find({site, identity}); known != marks_.end()) return known->second;
  const Cause cause = region.space == Space::global   ? Cause::global_read
                      : region.space == Space::shared ? Cause::shared_read
                                                      : Cause::local_read;
  return intern({cause, site, describe(context.launch, region)}, identity);
}

Mark UnsetOrigins::intern(Origin origin, uint64_t region) {
  // With no mark left to give, the value passes as set: better than blaming the wrong line.
  const bool has_room = origins_.size() < UINT16_MAX - kFirstOrigin;
  const auto [entry, is_new] =
      marks_.try_emplace({origin.site, region}, has_room ? kFirstOrigin + origins_.size() : kSet);
  if (is_new && has_room) origins_.push_back(std::move(origin));
  return entry->second;
}

void UnsetOrigins::report(const Context& context, Mark mark, Sink sink, SiteId use, int lane) {
  const Origin& origin = origins_[mark - kFirstOrigin];
  // GPUs give zero for a lane that has exited, and many reductions count on it.
  const bool is_absent_lane = origin.cause == Cause::absent_lane;
  reporter_.report(is_absent_lane ? Kind::warp_synchronous : Kind::uninitialized_read,
                   is_absent_lane ? Severity::warning : Severity::error, origin.site, 0,
                   [&] { return word(context, origin, sink, use, lane); });
}

Finding UnsetOrigins::word(const Context& context, const Origin& origin, Sink sink, SiteId use,
                           int lane) {
  const uint32_t thread = context.warp->thread(lane);
  const Place source = place_of(context, origin.site);
  const Place used_at = place_of(context, use);
  const std::string fate = used_at.line == source.line
                               ? std::string(fate_at(sink))
                               : fmt::format("{} on line {}", fate_at(sink), used_at.line);
  Finding finding = finding_at(context, origin.site, thread, "", "");
  if (used_at.line != source.line) finding.related.push_back({used_at, "the value is used here"});
  switch (origin.cause) {
    case Cause::declaration:
      finding.message =
          "a variable declared here is read before it is given a value, and that " + fate;
      finding.hint = "Give the variable a first value on every path, as in `float sum = 0;`.";
      return finding;
    case Cause::absent_lane:
      finding.message =
          "this shuffle reads a lane that does not take part, and the undefined value " + fate;
      finding.hint = "Keep all 32 lanes running, and give those without data a neutral value.";
      return finding;
    case Cause::global_read:
      finding.hint =
          "cudaMalloc does not clear memory, even if it often looks zero. Call cudaMemset, "
          "or copy the data in, before the kernel.";
      break;
    case Cause::shared_read:
      finding.hint =
          "Shared memory starts with whatever was there before. Write every element that "
          "will be read, padding included, then call __syncthreads().";
      break;
    case Cause::local_read:
      finding.hint = "Give each element of the local array or struct a value before reading it.";
  }
  finding.message =
      fmt::format("the kernel reads a part of {} that nothing has set, and the value {}",
                  mention(origin.buffer), fate);
  finding.buffer = origin.buffer;
  return finding;
}

}  // namespace warpgrade::vgpu
