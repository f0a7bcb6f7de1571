#pragma once

#include <string_view>

#include "vgpu/device/ptx/syntax.h"

namespace warpgrade::vgpu::ptx {

inline constexpr size_t kMaxTextBytes = size_t{64} << 20;
inline constexpr int kMaxScopeDepth = 64;

/// Accepts any opcode; whether it can run is settled when it is decoded. Throws Unsupported, with
/// the line of the PTX, on text that it cannot read or that passes a limit.
Module parse(std::string_view text);

}  // namespace warpgrade::vgpu::ptx
