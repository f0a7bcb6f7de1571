#pragma once

#include <optional>
#include <string>

#include "source/file.h"

namespace warpgrade::intake {

struct DocumentText {
  std::string text;  ///< a line for each paragraph
  bool has_pictures = false;
};

/// Of a .docx, .odt or HTML file. Nothing for another kind, or a damaged one.
std::optional<DocumentText> text_of_document(const source::SourceFile& document);

}  // namespace warpgrade::intake
