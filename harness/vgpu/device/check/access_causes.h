#pragma once

#include <optional>

#include "vgpu/device/check/reporter.h"

namespace warpgrade::vgpu {

/// The mistake behind a bad access, where the code or the buffer's history shows it.
struct AccessCause {
  std::string because;  ///< continues the message
  std::string hint;
  std::optional<Related> related;
};

std::optional<AccessCause> cause_of(Reporter& reporter, const Context& context,
                                    const BadAccess& access, Kind kind);

}  // namespace warpgrade::vgpu
