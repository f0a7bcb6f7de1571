#pragma once

#include <string>
#include <vector>

#include "sandbox/plan.h"
#include "sandbox/sandbox.h"

namespace warpgrade::sandbox {

/// How to start the supervisor, and what to tell it.
struct Launcher {
  std::vector<std::string> arguments;
  Plan plan;
};

fs::path supervisor_path();

// These throw GraderFailure if the program, its folder or bubblewrap is missing.

/// `scratch` is an empty folder that becomes the program's HOME and TMPDIR.
Launcher launcher_for(const Command& command, Mechanism mechanism, const fs::path& scratch);
Launcher trusted_launcher_for(const Command& command);

}  // namespace warpgrade::sandbox
