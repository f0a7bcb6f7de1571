#pragma once

// A call that real CUDA would refuse throws a Refusal, on either side of the link. It becomes both
// a finding and the call's error code.

#include <cuda_runtime_api.h>

#include <optional>
#include <string>

#include "model/finding.h"

namespace warpgrade::vgpu {

struct Refusal {
  cudaError_t code = cudaErrorInvalidValue;
  /// None for the echo of an earlier fault, or where the other side has made the finding.
  std::optional<Finding> finding;
};

/// `reason` goes on from "cudaFree failed with cudaErrorInvalidValue: ".
[[noreturn]] void refuse(cudaError_t code, std::string reason, std::string hint);
/// Refuses with cudaErrorInvalidValue unless `holds`.
void require(bool holds, const char* reason);
[[noreturn]] void refuse_size(uint64_t bytes);

/// The refusal's finding, with its place and the start of its message.
Finding finding_of(const Refusal& refusal, const std::string& call, const Place& place);

const char* error_name(cudaError_t error);

/// "1 byte", "40 bytes".
std::string bytes_text(uint64_t count);

}  // namespace warpgrade::vgpu
