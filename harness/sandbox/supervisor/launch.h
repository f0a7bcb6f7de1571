#pragma once

#include <sys/types.h>

#include "sandbox/descriptor.h"
#include "sandbox/plan.h"

namespace warpgrade::sandbox {

struct Launched {
  pid_t pid = 0;  ///< also its session and process group
  /// A Landlock rule for a folder in /proc lapses when the kernel forgets that folder.
  Descriptor pinned_proc_folder;
};

/// Starts the program as a child. Throws if it could not be confined or executed.
Launched launch(const Plan& plan);

}  // namespace warpgrade::sandbox
