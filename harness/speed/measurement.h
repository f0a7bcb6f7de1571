#pragma once

// What timing one speed test showed. It holds no points, so a change of points reruns nothing.

#include <cstdint>
#include <string>
#include <vector>

#include "base/finding.h"

namespace warpgrade::speed {

/// One run of a program, as the probe saw it. Work that overlaps on several streams counts once.
struct Sample {
  double kernel_seconds = 0;  ///< kernels, memsets and copies within the device
  uint64_t launches = 0;
  double to_device_seconds = 0;
  uint64_t to_device_bytes = 0;
  double to_host_seconds = 0;
  uint64_t to_host_bytes = 0;
  double host_seconds = 0;  ///< CPU time in user mode, on every thread, outside CUDA calls

  bool operator==(const Sample&) const = default;
};

/// Measured on the card, not read from a data sheet.
struct CardLimits {
  double copy_bytes_per_second = 0;  ///< bytes read plus bytes written
  double read_bytes_per_second = 0;
  double flops_per_second = 0;  ///< float32, without tensor cores
  uint64_t cache_bytes = 0;     ///< data this small may never leave the L2 cache

  bool operator==(const CardLimits&) const = default;
};

enum class Ending {
  completed,
  failed,       ///< a run was wrong, crashed or hung: see the findings
  busy_card,    ///< something else used the card
  unavailable,  ///< this machine could not time it: see the note
};

struct Measurement {
  std::string name;
  Ending ending = Ending::unavailable;
  std::string note;
  std::vector<Finding> findings;
  std::string card;
  CardLimits limits;
  std::vector<Sample> submission;  ///< warm-up left out
  std::vector<Sample> baseline;
  double reference_seconds = 0;  ///< the lab's CPU reference; 0 if it has none

  bool operator==(const Measurement&) const = default;
};

}  // namespace warpgrade::speed
