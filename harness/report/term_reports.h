#pragma once

#include <string>

#include "model/term.h"
#include "report/terminal.h"

namespace warpgrade::report {

/// A row for each student and a column for each lab.
std::string term_csv(const model::Term& term);
std::string term_page(const model::Term& term);
std::string terminal_term_report(const model::Term& term, const TerminalStyle& style);

}  // namespace warpgrade::report
