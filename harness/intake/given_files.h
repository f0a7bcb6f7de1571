#pragma once

// The starter's files that students were not asked to hand in.

#include "intake/submission.h"

namespace warpgrade::intake {

/// Where the lab names no files, it asks for every source file.
bool is_asked_for(const source::Assignment& lab, std::string_view starter_file);

/// Adds those headers that the program includes and lacks, and fills in the project's
/// `given_files`. Constants that a self-checking lab's files use get the starter's values back.
void add_given_files(Submission& submission, const Wanted& wanted);

}  // namespace warpgrade::intake
