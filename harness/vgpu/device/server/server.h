#pragma once

#include <functional>

#include "model/counters.h"
#include "vgpu/device/server/settings.h"
#include "vgpu/protocol/link.h"

namespace warpgrade::vgpu::server {

struct Report {
  Profile profile;
  std::vector<Finding> findings;
  /// What Transfers::answer_bytes_from_kernels is about. The program may have handed in another.
  std::optional<std::string> traced_answer;
  std::vector<std::string> returned_digests;
  uint64_t bytes_supplied = 0;  ///< see Provenance
  bool recodes = false;         ///< likewise
};

/// Hears of each finding when it is first made, and of how many requests had been read by then.
using Announce = std::function<void(const Finding&, uint64_t requests)>;

/// Carries out one program's requests until it has gone or its run is over. Whatever is thrown is
/// our own failure.
Report serve(Link& link, Settings settings, const Announce& announce);

}  // namespace warpgrade::vgpu::server
