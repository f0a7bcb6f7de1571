#pragma once

#include <string_view>
#include <vector>

#include "intake/student.h"

namespace warpgrade::intake {

inline constexpr std::string_view kGradescopeMetadata = "submission_metadata.yml";

/// The students that the folder's metadata file lists: each member of a group on their own, and
/// one who submitted twice with the later folder. Throws UsageError if the file is damaged.
/// `claimed` gains every folder that the file names.
std::vector<Student> read_gradescope_export(const fs::path& folder, std::vector<fs::path>& claimed);

}  // namespace warpgrade::intake
