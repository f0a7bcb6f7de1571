#pragma once

// Files that only Warpgrade reads. Each begins with a hash of its name and contents, so one that
// was cut, changed or put in another's place is not believed.

#include <optional>
#include <string>
#include <string_view>

#include "base/files.h"

namespace warpgrade::store {

/// Only the file's owner may read it. Throws GraderFailure.
void write_sealed(const fs::path& file, std::string_view contents);

/// Nothing if the file is missing, unreadable or damaged.
std::optional<std::string> read_sealed(const fs::path& file);

}  // namespace warpgrade::store
