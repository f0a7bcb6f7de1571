#pragma once

// How much of an answer changes when the kernels' results are spoilt.
//
// Only telling cells count. A cell that is zero, that repeats the input, or that holds the value of
// most cells is right without a kernel ever touching it, so it says nothing about who worked.

#include <array>
#include <cstdint>
#include <vector>

#include "backend/execution.h"
#include "run/prepared_case.h"

namespace warpgrade::run {

/// An answer with this many telling cells decides its own case. A smaller one, to an input as
/// small, may be a special case that a program rightly settles on the host.
inline constexpr uint64_t kDecisiveCells = 16;

/// One expected array, with its cells sorted by what they tell.
class TellingCells {
 public:
  TellingCells(const formats::Array& expected, const std::vector<formats::Array>& inputs);

  uint64_t count() const;

  /// Whether a quarter or more of them differ in `got`, which has the same size. A shift of all by
  /// one amount is no such change: there, kernels gave one number and the host the rest.
  bool changed_in(const formats::Array& expected, const formats::Array& got,
                  const compare::Tolerance& tolerance) const;

 private:
  enum Class : uint8_t { zero, background, telling, as_input, kClasses };
  using Tally = std::array<uint64_t, kClasses>;

  std::vector<Class> classes_;
  Tally totals_{};
};

/// A case's expected answer, ready for any number of spoilt runs.
class Dependence {
 public:
  /// Both must outlive it.
  Dependence(const lab::Lab& lab, const PreparedCase& test);

  /// Of its most telling output. Text counts as one cell, since most of it may be labels.
  uint64_t cells() const { return cells_; }

  /// Whether a program may rightly know the answer with no kernel: it tells nothing, or both it and
  /// the input are tiny.
  bool is_trivial() const { return is_trivial_; }
  /// The outputs that kernels must each have made. If there is none, any output will do.
  const std::vector<size_t>& required() const { return required_; }
  /// The fewest bytes that could bring the inputs to the device: see relay.h.
  uint64_t least_input_bytes() const { return least_input_bytes_; }

  enum class Change { none, no_answer, changed };
  /// For a spoilt run that took place in `folder`: of each output, or of the program's own check.
  std::vector<Change> changes_in(const backend::Execution& execution, const fs::path& folder) const;
  /// The greatest of those.
  Change change_in(const backend::Execution& execution, const fs::path& folder) const;

 private:
  Change change_of(size_t output, const backend::Execution& execution,
                   const fs::path& folder) const;

  const lab::Lab& lab_;
  const PreparedCase& test_;
  std::vector<std::optional<TellingCells>> arrays_;  ///< one for each output
  std::vector<size_t> required_;
  uint64_t cells_ = 0;
  uint64_t least_input_bytes_ = 0;
  bool is_trivial_ = true;
};

}  // namespace warpgrade::run
