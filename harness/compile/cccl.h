#pragma once

// What building a program with CCCL (Thrust, CUB and libcu++) takes, on either back end.

#include "compile/sources.h"
#include "compile/tools.h"

namespace warpgrade::compile {

/// Whether the program calls any of the three, and does not just include it.
bool uses_cccl(const Sources& sources);

/// Forces in the headers that older programs rely on without including them.
Arguments cccl_flags(const Sources& sources);

/// The costly headers that this unit would read at its start anyway, in a few fixed sets.
Arguments cccl_headers_to_precompile(const Sources& sources, const Unit& unit);

}  // namespace warpgrade::compile
