#pragma once

#include <vector>

#include "base/files.h"
#include "source/file.h"

namespace warpgrade::lab {

/// A lab's generator, checker or reference, and then the files that it uses: those that it
/// includes, imports or otherwise names. Their names start at its folder.
std::vector<source::SourceFile> files_of_program(const fs::path& program);

}  // namespace warpgrade::lab
