#pragma once

#include <cmath>

#include "compare/compare.h"

namespace warpgrade::compare {

/// How far a value may be from `expected`.
inline double allowance(double expected, const Tolerance& tolerance, double bound = 0) {
  return tolerance.absolute + tolerance.relative * std::abs(expected) + bound;
}

inline bool is_within(double expected, double got, double allowed) {
  if (std::isnan(expected)) return std::isnan(got);
  if (expected == got) return true;
  return std::isfinite(expected) && std::isfinite(got) && std::abs(got - expected) <= allowed;
}

/// Fills in the message from the other parts. `thing` is what was counted: "value", "line".
Difference with_message(Difference difference, std::string_view thing, std::string_view aside = {});

}  // namespace warpgrade::compare
