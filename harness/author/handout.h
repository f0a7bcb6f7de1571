#pragma once

// What a student gets: a lab of its own that grades the public cases. It is built up from what is
// needed, never by taking things out of a copy, so a stray file cannot slip into it.
//
// The generator stays behind, since it holds the CPU reference and makes the secret cases. Every
// public case is written out in its place.

#include <map>
#include <string>
#include <vector>

#include "lab/lab.h"

namespace warpgrade::author {

struct Handout {
  std::map<fs::path, std::string> files;  ///< contents, by relative path
  size_t cases = 0;
  std::vector<std::string> left_out;  ///< each with its reason
};

Handout make_handout(const lab::Lab& lab);

/// A name that ends in .zip, .tar or .tar.gz gives an archive with one folder in it; any other, a
/// folder. Throws UsageError for a folder that already holds something.
void write_handout(const Handout& handout, const fs::path& target);

}  // namespace warpgrade::author
