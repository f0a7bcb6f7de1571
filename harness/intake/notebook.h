#pragma once

// Students with no GPU of their own work in Colab, and hand in the notebook.

#include <vector>

#include "compile/build.h"

namespace warpgrade::intake {

/// The files that a Jupyter notebook's `%%writefile` and `%%cuda` cells stand for, named as if the
/// notebook were their folder. None if it is no notebook.
std::vector<compile::SourceFile> notebook_sources(const compile::SourceFile& notebook);

}  // namespace warpgrade::intake
