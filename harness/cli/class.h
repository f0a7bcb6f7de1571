#pragma once

#include "cli/grade_arguments.h"

namespace warpgrade::cli {

/// Grades everyone in a folder or archive, and delivers the result.
int grade_class(const lab::Lab& lab, const fs::path& path, const GradeArguments& arguments);

}  // namespace warpgrade::cli
