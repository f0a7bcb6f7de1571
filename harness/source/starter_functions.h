#pragma once

// Puts a starter's functions in place of the student's, so that a program's own check is the one
// that the course wrote.

#include <string>
#include <string_view>
#include <vector>

#include "source/project.h"

namespace warpgrade::source {

/// Starts the name of a starter's file, where a finding lies in one of its functions.
inline constexpr std::string_view kStarterFolder = "starter/";

/// Whether one of `files` defines a function of this name.
bool defines_function(const std::vector<SourceFile>& files, std::string_view name);

/// `files` hold text with LF line ends. Directives keep the student's lines under their own
/// numbers. A function that the student removed is added to the file that is most like its own.
void take_starter_functions(const Project& project, std::vector<SourceFile>& files);

/// A `#line` directive, with its line end.
std::string line_directive(int line, std::string_view file);

}  // namespace warpgrade::source
