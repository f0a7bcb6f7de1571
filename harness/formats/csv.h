#pragma once

// The records of RFC 4180, for data files and gradebooks alike. This is no library because libwb.a
// holds it and must link alone, and conda-forge has no CSV library for C or C++.

#include <string>
#include <string_view>
#include <vector>

namespace warpgrade::formats {

/// Moves the first record out of `text` into `cells`, which keep their quotes and blanks. A record
/// ends in LF, CRLF or CR. False if a quote is never closed.
bool take_record(std::string_view& text, char separator, std::vector<std::string_view>& cells);

/// A cell's value, without the blanks around it.
std::string unquoted(std::string_view cell);

/// With commas, and quotes where they are needed.
std::string csv_record(const std::vector<std::string>& cells, std::string_view line_end = "\r\n");

/// Excel reads a file as UTF-8 only after this.
inline constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

}  // namespace warpgrade::formats
