#pragma once

// Details of the installed tools that only the builders need.

#include <optional>
#include <string>
#include <vector>

#include "base/hash.h"
#include "compile/toolchain.h"

namespace warpgrade::compile {

using Arguments = std::vector<std::string>;

inline Arguments& operator+=(Arguments& arguments, const Arguments& more) {
  arguments.insert(arguments.end(), more.begin(), more.end());
  return arguments;
}
inline Arguments operator+(Arguments arguments, const Arguments& more) {
  return std::move(arguments += more);
}

/// Empty if the variable is unset.
std::string environment_value(const char* name);

/// A file's path, size and time: cheap to find, and different once the file is replaced.
std::string stamp_of(const fs::path& file);

/// Adds the names and contents of all files in a folder.
void hash_folder(Hasher& hasher, const fs::path& folder);

/// What was learnt about a tool, kept in the cache under a hash.
std::optional<std::string> recall(const std::string& key);
void remember(const std::string& key, std::string_view answer);

/// What a tool prints when asked about itself; empty if it fails. Starting clang costs as much as
/// running several tests, so answers are kept on disk for as long as the tool is unchanged.
std::string ask(const Tool& tool, const Arguments& question);

/// The folder above the tool's bin/.
fs::path prefix_of(const Tool& tool);

/// The parts of a tool's prefix that it needs in the sandbox. The prefix itself may be a home.
std::vector<fs::path> folders_of(const Tool& tool);

/// $WARPGRADE_CXX alone, else each g++ on PATH and then each versioned one of the system's.
const std::vector<Tool>& host_compiler_candidates();

/// The host compiler, made to link C++ whichever it is.
Arguments host_compiler_command();

/// Chooses the quickest linker that is installed.
const Arguments& linker_flags();

/// Makes clang use the C++ library that the host compiler links.
const Arguments& standard_library_flags();
Arguments standard_library_flags_of(const Tool& compiler);

/// AddressSanitizer's shared library: the host compiler's, else clang's.
const std::optional<fs::path>& find_address_sanitizer();

/// nvcc's flags for the GPUs that are present. Empty if it is too new for one of them.
const Arguments& gpu_architecture_flags();

fs::path opencl_vendors_folder();

/// Covers the headers that Warpgrade supplies, and notices an upgrade of the system's.
const std::string& headers_identity();

}  // namespace warpgrade::compile
