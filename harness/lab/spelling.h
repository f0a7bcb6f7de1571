#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace warpgrade::lab {

/// "unknown key 'pionts'; did you mean 'points'?", or with all that are valid if none is near.
std::string unknown_word(std::string_view what, std::string_view word,
                         std::span<const std::string_view> valid);
std::string unknown_word(std::string_view what, std::string_view word,
                         std::span<const std::string> valid);

/// Reads a finite number from the start of `text`, and leaves the rest there.
std::optional<double> take_number(std::string_view& text);

/// The whole of `text` as a finite number.
std::optional<double> to_number(std::string_view text);

}  // namespace warpgrade::lab
