#pragma once

// The grader's side of the timing probe: how to put it into a program, and what it said.

#include <map>
#include <optional>
#include <span>
#include <string>

#include "backend/nvidia/speed/timing.h"
#include "base/files.h"
#include "channel/records.h"

namespace warpgrade::speed {

/// The CUPTI library of the CUDA Toolkit in this folder. $WARPGRADE_CUPTI comes first.
std::optional<fs::path> find_cupti(const fs::path& toolkit);

/// With these variables set, any CUDA program reports its times on the channel.
std::map<std::string, std::string> probe_environment(const fs::path& cupti);

/// For a run whose output was right. Leaves `wall_seconds` to the caller.
Run read_probe(std::span<const channel::NamedRecord> records);

}  // namespace warpgrade::speed
