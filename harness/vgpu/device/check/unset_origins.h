#pragma once

#include <map>
#include <vector>

#include "vgpu/device/check/reporter.h"

namespace warpgrade::vgpu {

/// Says of a value that it is set, or else where it came from.
using Mark = uint16_t;
inline constexpr Mark kSet = 0;
inline constexpr Mark kNeverWritten = 1;  ///< in memory; reading it gives an origin

/// The uses that make an unset value a fault.
enum class Sink { address, branch, global_memory };

/// Where unset values came from, and the words for their faults.
class UnsetOrigins {
 public:
  explicit UnsetOrigins(Reporter& reporter) : reporter_(reporter) {}

  Mark of_read(const Context& context, const Access& access);
  Mark of_declaration(SiteId site) { return intern({Cause::declaration, site}, 0); }
  Mark of_absent_lane(SiteId site) { return intern({Cause::absent_lane, site}, 0); }

  void report(const Context& context, Mark mark, Sink sink, SiteId use, int lane);

 private:
  enum class Cause { global_read, shared_read, local_read, declaration, absent_lane };

  struct Origin {
    Cause cause;
    SiteId site;
    BufferDescription buffer;
  };

  Mark intern(Origin origin, uint64_t region);
  static Finding word(const Context& context, const Origin& origin, Sink sink, SiteId use,
                      int lane);

  Reporter& reporter_;
  std::vector<Origin> origins_;
  std::map<std::pair<SiteId, uint64_t>, Mark> marks_;  ///< by site and region
};

}  // namespace warpgrade::vgpu
