#pragma once

// From each test's findings to the submission's list of faults.

#include <string>
#include <vector>

#include "model/result.h"

namespace warpgrade::score {

/// Puts causes before effects, and drops the effects that say nothing more: a bare crash or a
/// missing answer, once an error has explained why the program stopped.
void lead_with_causes(std::vector<Finding>& findings);

/// Keeps each fault once, with the tests that showed it.
class FaultList {
 public:
  /// Add the public tests first: a fault keeps the words of the first test that showed it.
  void add(const Finding& finding, const std::string& test, bool secret);

  /// Errors first, and causes before effects.
  std::vector<model::Fault> sorted() &&;

 private:
  std::vector<model::Fault> faults_;
};

}  // namespace warpgrade::score
