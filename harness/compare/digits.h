#pragma once

// A tolerance for expected answers that come with none, from the way that they are written.

#include "compare/compare.h"

namespace warpgrade::compare {

/// What some files of expected numbers show.
struct Digits {
  int decimals = 0;    ///< the most that any number has, allowing for its exponent
  bool whole = true;   ///< every value is a whole number
  double largest = 0;  ///< in size, among the finite values

  /// `text` is the file that the values came from. Without it, they count as unrounded.
  void add(const formats::Array& values, std::optional<std::string_view> text);
};

/// Allows for the rounding of the files and of float32 sums, and stays far below the values.
Tolerance tolerance_for(const Digits& digits);

}  // namespace warpgrade::compare
