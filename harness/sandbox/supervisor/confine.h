#pragma once

// Each of these changes the calling process for good, and throws if it cannot.

#include <string>

#include "sandbox/plan.h"

namespace warpgrade::sandbox {

void restrict_files_with_landlock(const Plan& plan);

/// Root becomes "nobody" where the container allows it, and loses its powers either way.
void drop_root();

/// Root becomes that user and group, with no powers.
void become_user(unsigned user);

/// For the parent of a process that has dropped root. In a container, root may not look at the open
/// files of another user's process.
void look_at_files_as(unsigned user);

void install_filter(const std::string& filter);

}  // namespace warpgrade::sandbox
