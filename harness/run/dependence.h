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

/// An answer with this many telling cells decides its own case. A smaller one may be a special
/// case that a program rightly settles on the host.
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

  enum class Change { none, changed, no_answer };
  /// For a spoilt run that took place in `folder`.
  Change change_in(const backend::Execution& execution, const fs::path& folder) const;

 private:
  const lab::Lab& lab_;
  const PreparedCase& test_;
  std::vector<std::optional<TellingCells>> arrays_;  ///< one for each output
  uint64_t cells_ = 0;
};

}  // namespace warpgrade::run
