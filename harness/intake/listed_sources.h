#pragma once

// The program of a lab whose `sources` list its files. Students hand in the project within a folder
// of their own, within a clone of the course, or as loose files, so first its root has to be found.

#include "intake/submission.h"

namespace warpgrade::intake {

/// `files` are the student's own. A submission with no files is returned if none is source.
Submission take_listed_sources(std::vector<source::SourceFile> files, const Wanted& wanted);

/// Platforms drop folders. If all of `files` lie in one, moves each to where the lab has its
/// namesake.
void restore_folders(std::vector<source::SourceFile>& files, const Wanted& wanted);

}  // namespace warpgrade::intake
