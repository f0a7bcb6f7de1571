#pragma once

// Students with no GPU of their own work in Colab, and hand in the notebook.

#include <vector>

#include "source/file.h"

namespace warpgrade::intake {

/// The files that a Jupyter notebook's `%%writefile` and `%%cuda` cells stand for, named as if the
/// notebook were their folder. None if it is no notebook.
std::vector<source::SourceFile> notebook_sources(const source::SourceFile& notebook);

}  // namespace warpgrade::intake
