#pragma once

#include <string>
#include <vector>

#include "judge/judge.h"
#include "lab/lab.h"

namespace warpgrade::judge {

/// Which of a lab's cases a grading lists, and which of those it runs.
struct Plan {
  struct Entry {
    const lab::Case* test = nullptr;
    std::string skipped_because;  ///< empty for a case that runs
  };
  std::vector<Entry> entries;  ///< in the lab's order
  bool whole_lab = true;       ///< false when cases were chosen
  bool measures_counters = true;
  bool measures_speed = false;
};

/// The plan points into `lab`. Throws UsageError if a chosen case cannot run, or none can.
Plan make_plan(const lab::Lab& lab, const Options& options);

}  // namespace warpgrade::judge
