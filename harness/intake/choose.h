#pragma once

// Finds the program among a student's files.
//
// Each file that defines the lab's entry function is a candidate, together with what it includes
// and the files that define what it only declares. Candidates that are plainly not the work to be
// graded then drop out: copies, the untouched starter, tools that use no device, other labs, build
// output. Of the rest, only a name that the lab asks for decides: "lab7_final.cu" may well be newer
// than "lab7.cu".

#include "intake/gather.h"
#include "intake/submission.h"

namespace warpgrade::intake {

/// Names in the submission are still those of `gathered`. `named` are files that the user asked
/// for one by one, which are kept even if the program does not seem to need them.
Submission choose_program(const Gathered& gathered, const Wanted& wanted,
                          const std::vector<std::string>& named = {});

/// Removes the folders above the project's root that all names start with, and returns them.
std::string remove_shared_folder(Submission& submission);

}  // namespace warpgrade::intake
