#pragma once

#include <string>
#include <string_view>

namespace warpgrade::intake {

/// Whether the text has a sign of a GPU program.
bool shows_code(std::string_view text);

/// The program within a report's text: from its first #include to the end of its last definition,
/// without the prose between definitions, and with a word processor's quotes and dashes undone.
/// Whatever stands within braces is kept, so a mistake here shows as a compile error.
std::string listing_within(std::string_view text);

}  // namespace warpgrade::intake
