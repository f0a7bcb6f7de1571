#pragma once

#include "lab/lab.h"

namespace warpgrade::lab {

/// Which of a lab's cases a grading lists, and which of those it runs.
struct Plan {
  struct Entry {
    const Case* test = nullptr;
    std::string skipped_because;  ///< empty for a case that runs
  };
  std::vector<Entry> entries;  ///< in the lab's order
  bool whole_lab = true;       ///< false when cases were chosen
  bool measures_counters = true;
  bool measures_speed = false;
};

}  // namespace warpgrade::lab
