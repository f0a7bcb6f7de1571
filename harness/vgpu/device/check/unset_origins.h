#pragma once

#include <map>
#include <optional>
#include <vector>

#include "vgpu/device/check/reporter.h"
#include "vgpu/device/check/taint.h"

namespace warpgrade::vgpu {

/// The uses of an unset value. A store to device memory is only a warning: the value is followed
/// on from there, and may never be used.
enum class Sink { address, branch, printed, host_memory, device_memory };

/// Where unset values came from, and the words for their faults.
class UnsetOrigins {
 public:
  explicit UnsetOrigins(Reporter& reporter) : reporter_(reporter) {}

  Mark of_read(const Context& context, const Access& access, int lane);
  Mark of_declaration(SiteId site) { return intern({Cause::declaration, site}) | kGrave; }
  Mark of_zero_divisor(SiteId site) { return intern({Cause::zero_divisor, site}) | kGrave; }
  Mark of_absent_lane(SiteId site, bool matters) {
    return intern({Cause::absent_lane, site}) | (matters ? kGrave : 0);
  }

  void report(const Context& context, Mark mark, Sink sink, SiteId use, int lane);
  /// The error for a value that was reported in device memory, and has now reached the host.
  std::optional<Finding> on_host(Mark mark) const;

 private:
  enum class Cause {
    global_read,
    short_fill,  ///< a global read beyond where a copy or memset ended
    shared_read,
    local_read,
    declaration,
    absent_lane,
    zero_divisor
  };

  struct Origin {
    Cause cause;
    SiteId site;
    BufferDescription buffer;
    Place filled_at;
    uint64_t filled_to = 0;
    bool in_each_row = false;
    std::optional<Finding> on_host;
  };

  /// Buffers that one line allocates share their origins, so there are never many.
  using Key = std::tuple<SiteId, Cause, uint64_t>;

  Mark intern(Origin origin, uint64_t region = 0);
  static Kind kind_of(const Origin& origin, Mark mark);
  static Finding word(const Context& context, const Origin& origin, std::string_view fate,
                      SiteId use, int lane);

  Reporter& reporter_;
  std::vector<Origin> origins_;
  std::map<Key, Mark> marks_;
};

}  // namespace warpgrade::vgpu
