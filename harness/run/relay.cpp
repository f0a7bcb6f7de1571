#include "run/relay.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace warpgrade::run {
namespace {

uint64_t bits_for_cell_of(const formats::Array& array) {
  const bool is_image = array.shape().size() == 3;
  if (is_image) return 8;
  double least = array.number(0);
  double most = least;
  for (size_t i = 0; i < array.size(); ++i) {
    const double value = array.number(i);
    if (value != std::floor(value)) return 32;
    least = std::min(least, value);
    most = std::max(most, value);
  }
  return most - least < UINT32_MAX ? std::bit_width(static_cast<uint64_t>(most - least)) : 32;
}

/// A sparse matrix, or any run of one value, may be sent in short.
uint64_t count_runs(const formats::Array& array) {
  uint64_t runs = 1;
  for (size_t i = 1; i < array.size(); ++i) runs += array.number(i) != array.number(i - 1) ? 1 : 0;
  return runs;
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
      bytes += count_runs(input) * bits_for_cell_of(input) / 8;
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
