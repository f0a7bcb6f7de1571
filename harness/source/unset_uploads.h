#pragma once

#include "source/tokens.h"

namespace warpgrade::source {

/// Finds each local variable of numbers that is declared with no value and next named as the source
/// of a cudaMemcpy, and fills it with the mark that the virtual GPU knows from fresh heap memory.
/// It would otherwise be zero, as all host locals are, and pass for set.
void mark_unset_uploads(const Tokens& tokens, Edits& edits);

}  // namespace warpgrade::source
