#pragma once

// A tolerance for expected answers that come with none, from the way that they are written.

#include <limits>

#include "compare/compare.h"

namespace warpgrade::compare {

/// What some files of expected numbers show.
struct Digits {
  static constexpr int kUnrounded = 45;

  int decimals = 0;           ///< the most that any number has, allowing for its exponent
  int mantissa_decimals = 0;  ///< the most decimals before an exponent: 2 for 1.25e+07
  bool has_points = false;    ///< or the values were stored as floats
  bool whole = true;          ///< every value is a whole number
  bool positive = true;
  double largest = 0;  ///< in size, among the finite values
  /// The least of the files' own largest sizes, leaving out files of zeros.
  double smallest_scale = std::numeric_limits<double>::infinity();

  /// `text` is the file that the values came from. Without it, they count as unrounded.
  void add(const formats::Array& values, std::optional<std::string_view> text);
};

/// Allows for the rounding of the files and of float32 sums, and stays far below the values.
Tolerance tolerance_for(const Digits& digits);

}  // namespace warpgrade::compare
