#pragma once

// A copy to the host whose size counts elements, not bytes. It breaks no rule, so only the results
// that it leaves behind show it.

#include <map>
#include <optional>

#include "vgpu/device/core/finding_log.h"
#include "vgpu/device/core/memory.h"
#include "vgpu/protocol/range.h"

namespace warpgrade::vgpu::server {

class ShortCopies {
 public:
  void on_copy_to_host(const Buffer& from, Range copied, const Place& place);
  /// At the program's end, since it may fetch a buffer in parts.
  void report(FindingLog& log) const;

 private:
  /// By buffer. Nothing for one that has also been copied in another way.
  std::map<uint64_t, std::optional<Finding>> suspects_;
};

}  // namespace warpgrade::vgpu::server
