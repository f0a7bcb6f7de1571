#pragma once

// Lets a program build although it names something that the virtual GPU lacks, so that only a run
// which reaches that name is stopped.
//
// Each statement that needs the name is replaced by one that ends the run and says why. A variable
// of a lacked type may still be declared; using it counts as using the type, as does using a macro
// that has the name. Nothing else changes. So setting aside too much only stops more runs, and too
// little fails to build: neither can change what a program computes.

#include <map>
#include <string>
#include <vector>

#include "source/spaces.h"

namespace warpgrade::source {

struct Lack {
  std::string name;
  std::string feature;
  bool only_on_device = false;

  bool operator==(const Lack&) const = default;
};

/// By the word that needs it.
using Lacks = std::map<std::string, Lack, std::less<>>;

/// Adds the macros, types and variables outside functions that need one of `lacks`.
Lacks with_dependants(Lacks lacks, const std::vector<const Tokens*>& files);

/// The result needs compat/cpu/warpgrade_lacks.h.
void set_aside(const Lacks& lacks, const Tokens& tokens, const ExecutionSpaces& spaces,
               Edits& edits);

}  // namespace warpgrade::source
