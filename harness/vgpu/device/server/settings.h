#pragma once

#include <cstdint>
#include <string>

#include "model/library_use.h"
#include "vgpu/device/engine/device.h"

namespace warpgrade::vgpu::server {

/// What becomes of the bytes that kernels computed, on their way to the host. `libraries` is
/// LibraryWatch's to do, `unset` spoils only the bytes that nothing has written, and
/// `beyond_recoding` scrambles all but what a kernel only recoded: see model/recoding.h.
enum class Spoiling { none, erase, scramble, libraries, unset, beyond_recoding };

/// All from `grade`: the program has no say in any of them.
struct Settings {
  std::string program_folder;  ///< holds the PTX files
  DeviceOptions engine{.instruction_budget = UINT64_MAX};
  uint64_t memory_bytes = UINT64_MAX;  ///< of device memory that the program may fill
  double call_seconds = 0;             ///< for all but kernels; zero means no limit
  Spoiling spoiling = Spoiling::none;
  LibraryPolicy libraries{};
  uint32_t devices = 1;
};

}  // namespace warpgrade::vgpu::server
