#pragma once

// What timing one speed test showed. It holds no points, so a change of points reruns nothing.

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace warpgrade::speed {

/// One run of a program, as the probe saw it. Work that overlaps on several streams counts once.
struct Sample {
  double kernel_seconds = 0;  ///< kernels, memsets and copies within the device
  double to_device_seconds = 0;
  double to_device_bytes = 0;
  double to_host_seconds = 0;
  double to_host_bytes = 0;
  double host_seconds = 0;  ///< CPU time in user mode, on every thread, outside CUDA calls
};

/// Measured on the card, not read from a data sheet.
struct CardLimits {
  double copy_bytes_per_second = 0;  ///< bytes read plus bytes written
  double read_bytes_per_second = 0;
  double flops_per_second = 0;  ///< float32, without tensor cores
  double cache_bytes = 0;       ///< this much may already be in the L2 cache
};

enum class Ending {
  completed,
  failed,       ///< the program's fault: it was wrong, crashed, hung or ran no kernel
  unavailable,  ///< not its fault: the card was busy, or this machine cannot time it
};

struct Measurement {
  Ending ending = Ending::completed;
  std::string problem;             ///< unless it completed
  std::vector<Sample> submission;  ///< without the warm-up
  std::vector<Sample> baseline;
  bool right_without_kernels = false;  ///< tried only when the host is suspect
};

// These need at least one sample.

double median(std::span<const Sample> samples, double Sample::* field = &Sample::kernel_seconds);

/// The range of the middle half of the kernel times, as a share of their median. Of three runs or
/// fewer, it is the whole range.
double spread(std::span<const Sample> samples);

/// The narrowest range that holds most of the kernel times, as a share of their median. The median
/// lies inside it, however far off the other runs are.
double majority_range(std::span<const Sample> samples);

}  // namespace warpgrade::speed
