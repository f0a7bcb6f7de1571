#pragma once

#include <optional>
#include <string>

#include "intake/roster.h"
#include "lab/lab.h"
#include "model/result.h"

namespace warpgrade::cli {

/// Adds what a class's result needs beyond the machine's verdicts: the starter code, and for each
/// student the time and the documents, of which `out` gets copies in documents/.
void add_hand_ins(model::Result& result, const lab::Lab& lab, const intake::Roster& roster,
                  const std::optional<std::string>& out);

/// Copies the documents that a stored result links to, from its folder into another.
void copy_documents(const model::Result& result, const fs::path& from,
                    const std::optional<std::string>& out);

}  // namespace warpgrade::cli
