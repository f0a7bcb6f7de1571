#pragma once

// Errors in a lab's own files. A student may have caused one, through a file that they were asked
// to write. If not, it is the lab's fault, or that of a copy of the starter from another year.

#include <string>
#include <vector>

#include "compile/diagnostics.h"

namespace warpgrade::compile {

/// Whether the error lies in a supplied file that is compiled with none of the student's work.
bool is_labs_error(const Diagnostic& error, const Request& request, const Sources& sources);

/// Such an error as a reason to leave the submission ungraded.
Finding as_labs_fault(Finding error, const Request& request);

struct Restored {
  Request request;
  std::string note;  ///< names the files, for the student
};

/// The request with some of the given files as the starter has them, the fewest first: a student
/// may have had good reason to change the others.
std::vector<Restored> with_given_files_restored(const Request& request, const Sources& sources);

}  // namespace warpgrade::compile
