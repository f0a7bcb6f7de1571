#pragma once

// model/recoding.h for device memory, whose types are not known.

#include <cstddef>
#include <span>

namespace warpgrade::vgpu::server {

/// Whether, read as some types, `written` is `supplied` in disguise. Arrays that could agree by
/// chance do not count: short ones, those with few values, and those that follow the index.
bool is_recoding(std::span<const std::byte> written, std::span<const std::byte> supplied);

}  // namespace warpgrade::vgpu::server
