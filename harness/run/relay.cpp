#include "run/relay.h"

#include <algorithm>
#include <cmath>

namespace warpgrade::run {
namespace {

uint64_t narrowest_cell_of(const formats::Array& array) {
  const bool is_image = array.shape().size() == 3;
  if (is_image) return 1;
  double largest = 0;
  for (size_t i = 0; i < array.size(); ++i) {
    const double value = array.number(i);
    if (value != std::floor(value)) return sizeof(float);
    largest = std::max(largest, std::abs(value));
  }
  return largest <= UINT8_MAX ? 1 : largest <= UINT16_MAX ? 2 : 4;
}

uint64_t sum_behind_answer(const Profile& profile, uint64_t Counters::* counter) {
  uint64_t sum = 0;
  for (const LaunchProfile& launch : profile.launches)
    sum += launch.feeds_answer ? launch.times * launch.figures.counters.*counter : 0;
  return sum;
}

}  // namespace

uint64_t least_bytes_of(const std::vector<formats::Array>& inputs, uint64_t answer_cells) {
  uint64_t bytes = 0;
  for (const formats::Array& input : inputs) {
    const uint64_t cells = input.size();
    if (answer_cells == 0 || cells < answer_cells) continue;
    if (cells == answer_cells || cells % answer_cells != 0)
      bytes += cells * narrowest_cell_of(input);
  }
  return bytes;
}

bool works_cell_by_cell(const Profile& profile, uint64_t answer_cells) {
  // A decoder, and then a clamp that reads its cell twice.
  constexpr uint64_t kMostLoadsForCell = 3;
  return sum_behind_answer(profile, &Counters::global_loads) <= kMostLoadsForCell * answer_cells &&
         sum_behind_answer(profile, &Counters::shared_loads) <= answer_cells;
}

uint64_t most_host_bytes_read(const Profile& profile) {
  return std::min(profile.transfers.input_bytes_read,
                  sum_behind_answer(profile, &Counters::global_load_bytes));
}

}  // namespace warpgrade::run
