#pragma once

#include "sandbox/folders.h"
#include "sandbox/launcher.h"

namespace warpgrade::sandbox {

/// Starts a supervisor, and collects the program's output until the supervisor has reported.
Outcome run_session(const Command& command, const Launcher& launcher,
                    const WritableFolders& folders);

}  // namespace warpgrade::sandbox
