#pragma once

// A CUDA array is a device buffer whose rows lie end to end. Use these inside an Entry.

#include "vgpu/client/api.h"

namespace warpgrade::vgpu::host {

struct Array {
  uint64_t address = 0;
  cudaChannelFormatDesc format{};
  cudaExtent extent{};  ///< as given, so zero for a dimension that it lacks
  unsigned flags = 0;

  uint64_t row_bytes() const;
  uint64_t rows() const { return std::max<uint64_t>(extent.height, 1); }
  uint64_t layers() const { return std::max<uint64_t>(extent.depth, 1); }
};

/// Refuses a handle that names none.
const Array& array_named(cudaArray_const_t handle);
/// Refuses a format that no texture can have.
int channels_in(const cudaChannelFormatDesc& format);

/// The same copy, between pointers alone and counted in bytes.
cudaMemcpy3DParms without_arrays(cudaMemcpy3DParms copy);

}  // namespace warpgrade::vgpu::host
