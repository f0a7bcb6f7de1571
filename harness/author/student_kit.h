#pragma once

// What a handout holds besides its lab, so that a student with any computer can run it: an
// installer, a dev container, an editor's task and a notebook. Their templates are in student-kit/.

#include "author/handout.h"

namespace warpgrade::author {

/// Also writes the handout's README.md.
void add_student_kit(const lab::Lab& lab, Handout& handout);

/// Tells the installer where Warpgrade is: at an address, or in a conda channel's folder, which is
/// packed. Throws UsageError for anything else.
void add_installation_source(const std::string& source, Handout& handout);

}  // namespace warpgrade::author
