#pragma once

// Needs only the standard library: the wb library contains it too.

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace warpgrade {

/// Without leading and trailing ASCII white space.
std::string_view trim(std::string_view text);

/// Keeps empty parts: "a,,b" has three, and "" has one.
std::vector<std::string_view> split(std::string_view text, char separator);

/// The runs of characters between ASCII white space.
std::vector<std::string_view> split_words(std::string_view text);

/// Lines end in LF, CRLF or CR, which is removed. A final line end adds no empty line.
std::vector<std::string_view> split_lines(std::string_view text);

/// Changes ASCII letters only.
std::string to_lower(std::string_view text);

/// Whether `text`, in any case, holds one of `parts`, which are in lower case.
bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts);

/// 1234567 becomes "1,234,567".
std::string with_commas(unsigned long long number);

/// "1 test", "2,048 tests".
std::string counted(unsigned long long count, std::string_view noun);

/// Orders runs of digits by value, so that "2" comes before "10".
bool natural_less(std::string_view left, std::string_view right);

/// The valid word that `word` is most likely a misspelling of, if any is close. Ignores case, and
/// the difference between '-' and '_'.
std::optional<std::string> nearest_word(std::string_view word,
                                        std::span<const std::string_view> valid);
std::optional<std::string> nearest_word(std::string_view word, std::span<const std::string> valid);

bool is_utf8(std::string_view text);

/// A file's text with no byte-order mark, and with its line ends kept. The mark says UTF-16, and
/// all else is UTF-8. No encoding is guessed, since one guess in several is silently wrong: bytes
/// that cannot be decoded stay as they are, so the result is fit to compile, compare and parse.
std::string decode_text(std::string_view bytes);
/// The same with no copy of a large file: a view of `bytes` or of `storage`.
std::string_view decode_text(std::string_view bytes, std::string& storage);

/// `decode_text` for a file whose words matter. Throws UsageError, naming `origin`, the line and
/// the cure, unless the result is UTF-8.
std::string require_text(std::string_view bytes, std::string_view origin);

/// `decode_text` for showing: each byte that is not UTF-8 becomes U+FFFD. Different texts may then
/// be equal, so neither compare it nor make an id of it.
std::string to_utf8(std::string_view bytes);

/// Valid UTF-8 that cannot drive a terminal or reorder the text around it. Keeps tabs and line
/// feeds, and drops the CR of a CRLF. Other controls and invalid bytes become escapes such as \x1b.
std::string printable(std::string_view bytes);

/// Like `printable`, with tabs and line ends as blanks, cut to `limit` characters with "...".
std::string printable_line(std::string_view bytes, size_t limit = 200);

}  // namespace warpgrade
