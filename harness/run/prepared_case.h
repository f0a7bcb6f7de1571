#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/array.h"
#include "lab/case_data.h"

namespace warpgrade::run {

/// One output's expected answer: `array` for numbers and images, else `text`. Neither is set for a
/// checker that needs none.
struct Expected {
  std::optional<formats::Array> array;
  std::optional<formats::Array> bounds;
  std::string text;
};

/// A case with its answers read, ready for any number of submissions.
struct PreparedCase {
  lab::Case spec;
  lab::CaseData data;
  std::vector<Expected> expected;  ///< one for each of the lab's outputs
};

/// Throws UsageError if the lab's files are faulty.
PreparedCase prepare_case(const lab::Lab& lab, const lab::Case& spec, lab::CaseData data);

}  // namespace warpgrade::run
