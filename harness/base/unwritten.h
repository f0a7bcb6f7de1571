#pragma once

#include <cstdint>

namespace warpgrade {

/// Fills host memory that a program for the virtual GPU has yet to write. As a float or a double it
/// is nearly zero, as fresh memory usually is.
inline constexpr uint32_t kUnwrittenWord = 0xa7c3'5de1;

}  // namespace warpgrade
