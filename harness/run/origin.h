#pragma once

// Where did a right answer come from? Kernels made it if it is the very bytes that they computed,
// or if it changes when their results are spoilt. Each spoilt run costs time, so this picks the
// cases that are tried, and lets the others follow them.

#include <cstdint>
#include <functional>
#include <vector>

namespace warpgrade::run {

/// A case with the right answer.
struct Suspect {
  uint64_t cells = 0;             ///< see dependence.h
  bool is_kernels_bytes = false;  ///< the answer is what kernels computed, untouched
  bool no_kernel_ran = false;
  bool can_be_tried = true;
  /// Tried even once another case has shown that kernels work: it is quick, or nothing else checks
  /// it.
  bool always_tried = true;
  uint64_t cost = 0;
  /// Though it has few cells, the host has no excuse for making this answer.
  bool stands_alone = false;

  bool answers_for_itself() const;
};

/// Runs a suspect with its kernels' results spoilt, and says whether the answer changed.
using Trial = std::function<bool(size_t index)>;

/// For each suspect, whether the host made its answer.
std::vector<bool> find_host_work(const std::vector<Suspect>& suspects, int jobs,
                                 const Trial& trial);

}  // namespace warpgrade::run
