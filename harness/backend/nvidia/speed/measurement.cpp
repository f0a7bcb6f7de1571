#include "backend/nvidia/speed/measurement.h"

#include <algorithm>

namespace warpgrade::speed {
namespace {

std::vector<double> sorted_values(std::span<const Sample> samples, double Sample::* field) {
  std::vector<double> values;
  for (const Sample& sample : samples) values.push_back(sample.*field);
  std::ranges::sort(values);
  return values;
}

}  // namespace

double median(std::span<const Sample> samples, double Sample::* field) {
  const std::vector<double> values = sorted_values(samples, field);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

double spread(std::span<const Sample> samples) {
  const std::vector<double> values = sorted_values(samples, &Sample::kernel_seconds);
  const size_t outliers = values.size() / 4;
  return (values[values.size() - 1 - outliers] - values[outliers]) / median(samples);
}

double majority_range(std::span<const Sample> samples) {
  const std::vector<double> values = sorted_values(samples, &Sample::kernel_seconds);
  const size_t half = values.size() / 2;
  double narrowest = values.back() - values.front();
  for (size_t first = 0; first + half < values.size(); ++first) {
    narrowest = std::min(narrowest, values[first + half] - values[first]);
  }
  return narrowest / median(samples);
}

}  // namespace warpgrade::speed
