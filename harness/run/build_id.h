#pragma once

#include <string>

namespace warpgrade::run {

/// The linker's hash of the running program. Unlike a file's date, it survives a copy.
std::string build_id();

}  // namespace warpgrade::run
