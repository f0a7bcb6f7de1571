#pragma once

// Kernels that only pass on an answer that the host computed, decoding or clamping it on the way.
//
// Spoiling their results changes the answer, so that cannot expose them. Two facts together do: in
// every case they load only a few values for each cell of the answer, and in some case the buffers
// that they read are too small to have held the input.

#include <cstdint>
#include <vector>

#include "formats/array.h"
#include "model/counters.h"

namespace warpgrade::run {

/// The bytes of the inputs, packed as tightly as a program might. An input is left out if a right
/// kernel may do without most of it: a small table can be an argument, and of several values for
/// each cell of the answer, such as columns or colours, one may be enough.
uint64_t least_bytes_of(const std::vector<formats::Array>& inputs, uint64_t answer_cells);

/// Whether the launches behind the answer do so little.
bool works_cell_by_cell(const Profile& profile, uint64_t answer_cells);

/// The most bytes of the host's that those launches can have read.
uint64_t most_host_bytes_read(const Profile& profile);

inline bool fits_answer_but_not_input(uint64_t bytes, uint64_t answer_cells,
                                      uint64_t least_input_bytes) {
  return least_input_bytes > 0 && bytes >= answer_cells && 2 * bytes <= least_input_bytes;
}

}  // namespace warpgrade::run
