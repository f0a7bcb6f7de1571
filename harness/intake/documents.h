#pragma once

// Programs that were handed in within a notebook, a report or a typed answer.

#include <optional>

#include "intake/gather.h"

namespace warpgrade::intake {

/// Whether it is a report that a marker reads: .pdf, .docx, .doc or .odt.
bool is_paper(std::string_view name);

/// For a submission with no source file. Whoever may have sent their code within a document never
/// gets the zero for no source. Nothing if no document can hold any.
std::optional<Submission> choose_from_documents(const Gathered& gathered, const Wanted& wanted);

}  // namespace warpgrade::intake
