#include "run/picture.h"

#include <algorithm>
#include <cmath>

namespace warpgrade::run {
namespace {

constexpr uint64_t kMostPixels = 64;
constexpr uint64_t kMostBars = 256;

/// Enough for a picture, and short in JSON.
double rounded_for_picture(double value) {
  const double rounded = std::round(value * 1000) / 1000;
  return std::isfinite(rounded) ? rounded : 0;
}

model::Picture empty_picture(model::Picture::Type type, const formats::Array& array) {
  const bool bars = type == model::Picture::Type::bars;
  const bool flat = bars || array.shape().size() < 2;
  model::Picture picture{.type = type,
                         .full_rows = flat ? 1 : array.shape()[0],
                         .full_columns = flat ? array.size() : array.shape()[1]};
  picture.rows = static_cast<int>(std::min(picture.full_rows, kMostPixels));
  picture.columns =
      static_cast<int>(std::min(picture.full_columns, bars ? kMostBars : kMostPixels));
  return picture;
}

/// The sum or the mean of `value_at` over the cells under each pixel.
template <class ValueAt>
std::vector<double> reduce(const model::Picture& picture, size_t size, bool sum,
                           const ValueAt& value_at) {
  const size_t channels = size / (picture.full_rows * picture.full_columns);
  std::vector<double> totals(static_cast<size_t>(picture.rows) * picture.columns);
  std::vector<size_t> counts(totals.size());
  size_t index = 0;
  for (uint64_t row = 0; row < picture.full_rows; ++row) {
    const size_t first = row * picture.rows / picture.full_rows * picture.columns;
    for (uint64_t column = 0; column < picture.full_columns; ++column) {
      const size_t pixel = first + column * picture.columns / picture.full_columns;
      for (size_t channel = 0; channel < channels; ++channel) totals[pixel] += value_at(index++);
      counts[pixel] += channels;
    }
  }
  for (size_t i = 0; i < totals.size(); ++i) {
    totals[i] = sum ? totals[i] : totals[i] / counts[i];
  }
  return totals;
}

std::optional<model::Picture> draw_errors(const formats::Array& expected, const formats::Array& got,
                                          const compare::Tolerance& tolerance) {
  model::Picture picture = empty_picture(model::Picture::Type::error_map, expected);
  picture.values = reduce(picture, got.size(), false, [&](size_t index) {
    return compare::cell_matches(expected, got, index, tolerance) ? 0.0 : 1.0;
  });
  if (std::ranges::max(picture.values) == 0) return std::nullopt;
  // Rounded up, so that one wrong cell among thousands still shows.
  for (double& share : picture.values) share = std::ceil(share * 100) / 100;
  return picture;
}

}  // namespace

std::optional<model::Picture> draw(lab::Picture style, const formats::Array* expected,
                                   const formats::Array& got, const compare::Tolerance& tolerance) {
  if (got.size() == 0 || (expected != nullptr && expected->size() != got.size())) {
    return std::nullopt;
  }
  if (style == lab::Picture::error_map) {
    return expected == nullptr ? std::nullopt : draw_errors(*expected, got, tolerance);
  }
  const bool bars = style == lab::Picture::histogram || style == lab::Picture::line;
  model::Picture picture =
      empty_picture(bars ? model::Picture::Type::bars : model::Picture::Type::grid,
                    expected != nullptr ? *expected : got);
  const auto reduced = [&](const formats::Array& array) {
    std::vector<double> values = reduce(picture, array.size(), style == lab::Picture::histogram,
                                        [&](size_t index) { return array.number(index); });
    std::ranges::transform(values, values.begin(), rounded_for_picture);
    return values;
  };
  picture.values = reduced(got);
  if (expected != nullptr) picture.expected = reduced(*expected);
  return picture;
}

}  // namespace warpgrade::run
