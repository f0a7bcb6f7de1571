#include "vgpu/device/check/unset_origins.h"

#include <fmt/core.h>

#include "base/text.h"
#include "vgpu/device/check/library_code.h"

namespace warpgrade::vgpu {
namespace {

constexpr Mark kFirstOrigin = kNeverWritten + 1;

std::string_view fate_at(Sink sink) {
  return sink == Sink::address   ? "is used in an address"
         : sink == Sink::branch  ? "decides a branch"
         : sink == Sink::printed ? "is printed"
                                 : "reaches global memory";
}

bool passes_row(const Buffer& buffer, uint64_t offset, uint64_t size) {
  return buffer.filled.pitch != 0 && offset % buffer.filled.pitch + size > buffer.filled.width;
}

/// Whether the latest copy or memset stopped before these bytes.
bool passes_fill(const Buffer& buffer, uint64_t offset, uint64_t size) {
  return buffer.filled.place.line != 0 &&
         (buffer.filled.end < std::min(offset + size, buffer.size) ||
          passes_row(buffer, offset, size));
}

}  // namespace

Mark UnsetOrigins::of_read(const Context& context, const Access& access, int lane) {
  const Region& region = access.region;
  const Buffer* buffer = region.buffer;
  const bool is_short =
      buffer != nullptr && passes_fill(*buffer, access.offsets[lane], access.size);
  const Cause cause = is_short                        ? Cause::short_fill
                      : region.space == Space::global ? Cause::global_read
                      : region.space == Space::shared ? Cause::shared_read
                                                      : Cause::local_read;
  const uint64_t identity = buffer != nullptr              ? buffer->allocated_at.line
                            : region.space == Space::local ? 0
                                                           : region.array;
  const SiteId site = access.instruction->site;
  if (const auto known = marks_.find({site, cause, identity}); known != marks_.end())
    return known->second | kGrave;
  Origin origin{cause, site, describe(context.launch, region)};
  if (is_short) {
    origin.filled_at = buffer->filled.place;
    origin.in_each_row = passes_row(*buffer, access.offsets[lane], access.size);
    origin.filled_to = origin.in_each_row ? buffer->filled.width : buffer->filled.end;
  }
  return intern(std::move(origin), identity) | kGrave;
}

Mark UnsetOrigins::intern(Origin origin, uint64_t region) {
  const Key key{origin.site, origin.cause, region};
  if (const auto known = marks_.find(key); known != marks_.end()) return known->second;
  // With no mark left, the value shares the nearest site's, which is a copy in unrolled code.
  if (kFirstOrigin + origins_.size() > kOriginBits) {
    const auto next = marks_.lower_bound(key);
    return (next == marks_.begin() ? next : std::prev(next))->second;
  }
  origins_.push_back(std::move(origin));
  return marks_[key] = kFirstOrigin + origins_.size() - 1;
}

Kind UnsetOrigins::kind_of(const Origin& origin, Mark mark) {
  if ((mark & kGrave) == 0) return Kind::warp_synchronous;
  return origin.cause == Cause::absent_lane || origin.cause == Cause::zero_divisor
             ? Kind::undefined_value
             : Kind::uninitialized_read;
}

void UnsetOrigins::report(const Context& context, Mark mark, Sink sink, SiteId use, int lane) {
  Origin& origin = origins_[(mark & kOriginBits) - kFirstOrigin];
  const Site& source = context.site(origin.site);
  const bool is_input = (origin.cause == Cause::global_read || origin.cause == Cause::short_fill) &&
                        !source.is_volatile;
  if (!is_input && is_library_code(source)) return;
  const Kind kind = kind_of(origin, mark);
  const bool is_mild = kind == Kind::warp_synchronous;
  if (sink == Sink::device_memory && !is_mild && !origin.on_host) {
    origin.on_host = word(context, origin, "goes into the results", use, lane);
    origin.on_host->kind = kind;
  }
  reporter_.report(kind,
                   is_mild || sink == Sink::device_memory ? Severity::warning : Severity::error,
                   origin.site, 0, [&] { return word(context, origin, fate_at(sink), use, lane); });
}

std::optional<Finding> UnsetOrigins::on_host(Mark mark) const {
  return origins_[(mark & kOriginBits) - kFirstOrigin].on_host;
}

Finding UnsetOrigins::word(const Context& context, const Origin& origin, std::string_view what,
                           SiteId use, int lane) {
  const Place source = place_of(context, origin.site);
  const Place used_at = place_of(context, use);
  const std::string fate = used_at.line == source.line
                               ? std::string(what)
                               : fmt::format("{} on line {}", what, used_at.line);
  Finding finding = finding_at(context, origin.site, context.warp->thread(lane), "", "");
  if (used_at.line != source.line) finding.related.push_back({used_at, "the value is used here"});
  if (!origin.buffer.name.empty()) finding.buffer = origin.buffer;
  finding.message =
      fmt::format("the kernel reads a part of {} that nothing has set, and the value {}",
                  mention(origin.buffer), fate);
  switch (origin.cause) {
    case Cause::declaration:
      finding.message =
          "a variable declared here, or a member or element of it, is read before it "
          "is given a value, and that " +
          fate;
      finding.hint =
          "Give the variable a first value on every path, as in `float sum = 0;` or "
          "`float4 p = {};`.";
      break;
    case Cause::absent_lane:
      finding.message =
          "this shuffle reads a lane that does not take part, and the undefined value " + fate;
      finding.hint = "Keep all 32 lanes running, and give those without data a neutral value.";
      break;
    case Cause::zero_divisor:
      finding.message = "the kernel divides an integer by zero, and the unspecified result " + fate;
      finding.hint = "A GPU does not stop at this. Test the divisor first: `n == 0 ? 0 : sum / n`.";
      break;
    case Cause::short_fill:
      finding.message = fmt::format(
          "this call sets only the first {}{} of {}, which holds {}; the kernel reads beyond them "
          "on line {}, and the value {}",
          counted(origin.filled_to, "byte"), origin.in_each_row ? " of each row" : "",
          mention(origin.buffer), origin.buffer.bytes, source.line, fate);
      finding.hint =
          origin.filled_to == 0
              ? "The size comes last: cudaMemset(pointer, value, bytes)."
              : "The size is in bytes: the number of elements times sizeof one. The sizeof of "
                "a pointer is 8, whatever it points to.";
      finding.related.insert(finding.related.begin(), {source, "the kernel reads here"});
      finding.place = origin.filled_at;
      break;
    case Cause::global_read:
      finding.hint =
          "New memory is not cleared, even if it often looks zero. Call cudaMemset, or copy the "
          "data in, before the kernel; or check that an earlier kernel writes every element.";
      if (context.launch.kernel.symbol.find("curandState") != std::string::npos)
        finding.hint = "If these are cuRAND's states, call curand_init on each first. Otherwise: " +
                       finding.hint;
      break;
    case Cause::shared_read:
      finding.hint =
          "Shared memory starts with whatever was there before. Write every element that "
          "will be read, padding included, then call __syncthreads().";
      break;
    case Cause::local_read:
      finding.hint =
          "Give each element of the local array or struct a value before reading it. A local "
          "variable ends when its function returns, so no pointer to it may outlive that.";
  }
  return finding;
}

}  // namespace warpgrade::vgpu
