#pragma once

// What to try when a build fails, and whether the failure can be believed.

#include <vector>

#include "compile/diagnostics.h"
#include "compile/staged_build.h"

namespace warpgrade::compile {

/// Each is `tried` with one more thing that the errors suggest, the likeliest first.
std::vector<Workarounds> next_workarounds(const Workarounds& tried,
                                          const std::vector<Diagnostic>& errors,
                                          const Sources& sources, Target target);

/// Whether `next` ends the scope of variables early, and so may cause errors of its own.
bool shortens_scopes(const Workarounds& tried, const Workarounds& next);

/// nvcc hands host code to g++. So an error in plain C++ that g++ does not see is probably clang's
/// alone. False if g++ cannot judge it.
bool host_compiler_disagrees(const Diagnostic& error, const Request& request,
                             const Sources& sources, Workarounds workarounds,
                             const BuildCache& cache);

}  // namespace warpgrade::compile
