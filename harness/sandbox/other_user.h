#pragma once

// The last mechanism, for root in a container that allows neither namespaces nor Landlock. Each
// program runs as a user of its own, and the files' modes decide what it opens.

#include "sandbox/sandbox.h"

namespace warpgrade::sandbox {

/// Above the ids that people get, and within the 65,536 that a container may be given.
inline constexpr unsigned kFirstSpareUser = 61'200;
inline constexpr unsigned kSpareUsers = 4'000;

/// Opens those of the command's paths that are in our temporary folders, whose names other users
/// cannot list, and returns a user for it. Throws GraderFailure if a path given to hide() is open
/// to other users, or one that the command needs is not.
unsigned prepare_other_user(const Command& command, const fs::path& program,
                            const fs::path& scratch);

}  // namespace warpgrade::sandbox
