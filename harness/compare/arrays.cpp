#include <algorithm>
#include <cstdio>

#include "base/error.h"
#include "base/text.h"
#include "compare/rule.h"

namespace warpgrade::compare {
namespace {

using formats::Array;
using formats::Shape;

constexpr double kImageLevels = 255;

std::string rounded(double value, int digits) {
  std::array<char, 32> text;
  std::snprintf(text.data(), text.size(), "%.*g", digits, value);
  return text.data();
}

Shape without_ones(Shape shape) {
  std::erase(shape, 1);
  return shape;
}

bool shapes_agree(const Array& expected, const Array& got) {
  if (expected.size() != got.size()) return false;
  if (expected.shape().size() == 1 || got.shape().size() == 1) return true;
  return without_ones(expected.shape()) == without_ones(got.shape());
}

Difference shape_difference(std::string expected, std::string got, uint64_t total) {
  return {.message = "the answer has the wrong shape: expected " + expected + ", got " + got,
          .hint = "Check the sizes that the program hands in with its answer.",
          .where = "shape",
          .expected = std::move(expected),
          .got = std::move(got),
          .differing = total,
          .total = total};
}

std::string position(const Shape& shape, size_t index) {
  if (shape.size() != 2 || shape[1] == 1) return "index " + std::to_string(index);
  return "row " + std::to_string(index / shape[1]) + ", column " + std::to_string(index % shape[1]);
}

/// Wide enough for every 64-bit integer.
long double exact_number(const Array& array, size_t index) {
  return with_type(array.type(),
                   [&]<class T>(T) { return static_cast<long double>(array.values<T>()[index]); });
}

double allowance_at(const Array& expected, size_t index, const Tolerance& tolerance) {
  const double bound = tolerance.bounds != nullptr ? tolerance.bounds->number(index) : 0;
  return allowance(expected.number(index), tolerance, bound);
}

/// Where the differences lie, and what they hold.
struct Survey {
  uint64_t differing = 0;
  size_t first = 0;
  uint64_t zeros = 0;
  uint64_t not_finite = 0;
  uint64_t too_high = 0;
};

Survey survey_cells(const Array& expected, const Array& got, const Tolerance& tolerance) {
  Survey survey;
  if (expected.type() == got.type() && expected.bytes() == got.bytes()) return survey;
  for (size_t i = 0; i < expected.size(); ++i) {
    if (cell_matches(expected, got, i, tolerance)) continue;
    if (survey.differing++ == 0) survey.first = i;
    const double value = got.number(i);
    survey.zeros += value == 0 ? 1 : 0;
    survey.not_finite += std::isfinite(value) ? 0 : 1;
    survey.too_high += value > expected.number(i) ? 1 : 0;
  }
  return survey;
}

std::string hint_for(const Survey& survey, const Array& got) {
  constexpr uint64_t kEnoughForAPattern = 8;
  if (got.size() > 1 && got.bytes().find_first_not_of('\0') == std::string_view::npos) {
    return "Every value is zero. Check that the kernel runs, and that its result is copied back.";
  }
  if (survey.not_finite > 0) {
    return "Some values are NaN or infinite. Look for unset memory or a division by zero.";
  }
  if (survey.first >= kEnoughForAPattern && survey.first + survey.differing == got.size()) {
    return "Only the last values are wrong. Check that the grid size rounds up, and the size of "
           "each copy.";
  }
  if (survey.differing < kEnoughForAPattern) return {};
  if (survey.zeros == survey.differing) {
    return "Every wrong value is zero, as if no thread wrote it. Check the grid and the bounds.";
  }
  if (survey.too_high == survey.differing) return "Every wrong value is too high.";
  if (survey.too_high == 0) return "Every wrong value is too low.";
  return {};
}

/// Height, width and channels.
Shape as_image(Shape shape) {
  shape.resize(3, 1);
  return shape;
}

std::string describe_image(const Shape& shape) {
  return formats::describe({shape[1], shape[0]}) + " pixels of " + with_commas(shape[2]) +
         (shape[2] == 1 ? " channel" : " channels");
}

}  // namespace

Difference with_message(Difference difference, std::string_view thing, std::string_view aside) {
  difference.message =
      difference.where + ": expected " + difference.expected + ", got " + difference.got +
      std::string(aside) + "; " + with_commas(difference.differing) + " of " +
      counted(difference.total, thing) + (difference.differing == 1 ? " differs" : " differ");
  return difference;
}

bool cell_matches(const Array& expected, const Array& got, size_t index,
                  const Tolerance& tolerance) {
  const double allowed = allowance_at(expected, index, tolerance);
  if (!is_integer(expected.type()) || !is_integer(got.type())) {
    return is_within(expected.number(index), got.number(index), allowed);
  }
  // int and unsigned are one type to wb programs and to their data files.
  if (size_of(expected.type()) == 4 && size_of(got.type()) == 4 &&
      expected.values<uint32_t>()[index] == got.values<uint32_t>()[index]) {
    return true;
  }
  return std::abs(exact_number(got, index) - exact_number(expected, index)) <= allowed;
}

std::optional<Difference> compare_arrays(const Array& expected, const Array& got,
                                         const Tolerance& tolerance) {
  if (tolerance.bounds != nullptr && tolerance.bounds->size() != expected.size()) {
    throw UsageError("there are " + with_commas(tolerance.bounds->size()) + " bounds for " +
                     with_commas(expected.size()) + " expected values");
  }
  if (!shapes_agree(expected, got)) {
    return shape_difference(formats::describe(expected.shape()) + " values",
                            formats::describe(got.shape()), expected.size());
  }
  const Survey survey = survey_cells(expected, got, tolerance);
  if (survey.differing == 0) return std::nullopt;
  const double allowed = allowance_at(expected, survey.first, tolerance);
  const bool has_allowance = allowed > 0 && std::isfinite(allowed);
  return with_message({.hint = hint_for(survey, got),
                       .where = position(expected.shape(), survey.first),
                       .expected = expected.text(survey.first),
                       .got = got.text(survey.first),
                       .differing = survey.differing,
                       .total = expected.size()},
                      "value", has_allowance ? " (may be off by " + rounded(allowed, 2) + ")" : "");
}

std::optional<Difference> compare_images(const Array& expected, const Array& got, double levels) {
  const Shape shape = as_image(expected.shape());
  const bool flat = got.shape().size() < 3;
  if (expected.size() != got.size() || (!flat && got.shape() != shape)) {
    return shape_difference(
        describe_image(shape),
        flat ? formats::describe(got.shape()) + " values" : describe_image(got.shape()),
        expected.size());
  }
  // The margin keeps float rounding from failing a sample that is off by just `levels`.
  const Survey survey = survey_cells(expected, got, {.absolute = (levels + 1e-3) / kImageLevels});
  if (survey.differing == 0) return std::nullopt;
  const uint64_t pixel = survey.first / shape[2];
  std::string where =
      "row " + std::to_string(pixel / shape[1]) + ", column " + std::to_string(pixel % shape[1]);
  if (shape[2] > 1) where += ", channel " + std::to_string(survey.first % shape[2]);
  const double sample = got.number(survey.first);
  const bool out_of_range = std::isfinite(sample) && (sample < 0 || sample > 1);
  return with_message({.hint = out_of_range ? "Samples run from 0 to 1. Clamp or scale the result."
                                            : hint_for(survey, got),
                       .where = std::move(where),
                       .expected = rounded(expected.number(survey.first), 4),
                       .got = rounded(sample, 4),
                       .differing = survey.differing,
                       .total = expected.size()},
                      "sample", " (may be off by " + rounded(levels / kImageLevels, 2) + ")");
}

}  // namespace warpgrade::compare
