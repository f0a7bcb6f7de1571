#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpgrade::report {

/// Text that no spreadsheet takes for a formula.
std::string text_cell(std::string_view text);

/// CSV as Excel expects it: a byte-order mark and CRLF.
std::string spreadsheet(const std::vector<std::vector<std::string>>& rows);

}  // namespace warpgrade::report
