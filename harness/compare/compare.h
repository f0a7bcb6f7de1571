#pragma once

// An answer against the expected one. Each function returns nothing when they agree.
// Needs only the standard library: the wb library contains this module.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "formats/array.h"

namespace warpgrade::compare {

struct Difference {
  /// Complete and printable: "index 5: expected 127, got 128; 3 of 4,096 values differ".
  std::string message;
  /// What the pattern of differences suggests ("Every value is zero..."). May be empty.
  std::string hint;
  /// The first difference, in parts: "row 2, column 3" (from 0), "line 4" (from 1) or "shape".
  std::string where;
  std::string expected;
  std::string got;
  uint64_t differing = 0;
  uint64_t total = 0;
};

/// A value passes within absolute + relative * |expected| + its cell's bound. The default is exact.
/// An expected infinity or NaN is met only by the same, and nothing else is met by one.
struct Tolerance {
  double absolute = 0;
  double relative = 0;
  const formats::Array* bounds = nullptr;  ///< one for each cell of the expected answer
};

/// Compares by value, so the element types may differ. Shapes must agree, but for sizes of 1, and
/// a flat vector may stand for a matrix. Throws UsageError if `bounds` has the wrong size.
std::optional<Difference> compare_arrays(const formats::Array& expected, const formats::Array& got,
                                         const Tolerance& tolerance = {});

/// The rule of `compare_arrays` for one cell, for those who draw the differences.
bool cell_matches(const formats::Array& expected, const formats::Array& got, size_t index,
                  const Tolerance& tolerance);

/// An image file rounds its samples by up to one level, either way.
inline constexpr double kDefaultImageLevels = 1.5;

/// Samples may be off by `levels` of 255. They are not clamped first.
std::optional<Difference> compare_images(const formats::Array& expected, const formats::Array& got,
                                         double levels = kDefaultImageLevels);

// Texts may have any encoding and line ends. Empty lines never matter.

/// The same words on the same lines, in order. Words that are both numbers compare by value.
std::optional<Difference> compare_text(std::string_view expected, std::string_view got,
                                       const Tolerance& tolerance = {});

/// The same lines, each as often, in any order and with all blanks ignored.
std::optional<Difference> compare_unordered_lines(std::string_view expected, std::string_view got);

}  // namespace warpgrade::compare
