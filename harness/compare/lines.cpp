#include <algorithm>
#include <map>

#include "base/text.h"
#include "compare/rule.h"
#include "formats/number.h"

namespace warpgrade::compare {
namespace {

struct NumberedLine {
  size_t number;
  std::string_view text;
};

std::vector<NumberedLine> filled_lines(std::string_view text) {
  std::vector<NumberedLine> lines;
  size_t number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    if (!trim(line).empty()) lines.push_back({number, trim(line)});
  }
  return lines;
}

std::string in_quotes(std::string_view text) { return "'" + printable_line(text, 80) + "'"; }

/// A source file saved in a legacy code page prints its words in that code page.
Difference with_encoding_named(Difference difference, std::string_view expected,
                               std::string_view got) {
  if (is_utf8(expected) == is_utf8(got)) return difference;
  difference.message += is_utf8(got) ? ". The expected file is not UTF-8"
                                     : ". The output is not UTF-8: save the source as UTF-8";
  return difference;
}

/// "-007" becomes "-7". Empty for anything but a whole number.
std::string canonical_integer(std::string_view word) {
  const bool negative = word.starts_with('-');
  if (negative || word.starts_with('+')) word.remove_prefix(1);
  if (word.empty() || word.find_first_not_of("0123456789") != word.npos) return {};
  const size_t first = word.find_first_not_of('0');
  if (first == word.npos) return "0";
  return (negative ? "-" : "") + std::string(word.substr(first));
}

bool words_match(std::string_view expected, std::string_view got, const Tolerance& tolerance) {
  if (expected == got) return true;
  const std::optional<double> wanted = formats::parse_number(expected);
  const std::optional<double> given = formats::parse_number(got);
  if (!wanted || !given) return false;
  const double allowed = allowance(*wanted, tolerance);
  // Past 2^53, different integers become the same double.
  const std::string digits = canonical_integer(expected);
  if (allowed == 0 && !digits.empty() && std::abs(*wanted) >= 0x1p53) {
    return digits == canonical_integer(got);
  }
  return is_within(*wanted, *given, allowed);
}

/// Nothing if the lines match. In a long line, names the first word that differs.
std::optional<Difference> line_difference(std::string_view expected, const NumberedLine& got,
                                          const Tolerance& tolerance) {
  constexpr size_t kShortLine = 60;
  const std::vector<std::string_view> wanted = split_words(expected);
  const std::vector<std::string_view> given = split_words(got.text);
  const auto [left, right] =
      std::mismatch(wanted.begin(), wanted.end(), given.begin(), given.end(),
                    [&](auto a, auto b) { return words_match(a, b, tolerance); });
  if (left == wanted.end() && right == given.end()) return std::nullopt;
  const std::string line = "line " + std::to_string(got.number);
  if (std::max(expected.size(), got.text.size()) <= kShortLine) {
    return Difference{.where = line, .expected = in_quotes(expected), .got = in_quotes(got.text)};
  }
  return Difference{.where = line + ", word " + std::to_string(left - wanted.begin() + 1),
                    .expected = left == wanted.end() ? "the end of the line" : in_quotes(*left),
                    .got = right == given.end() ? "the end of the line" : in_quotes(*right)};
}

std::string without_blanks(std::string_view line) {
  std::string key;
  for (const std::string_view word : split_words(line)) key += word;
  return key;
}

/// The lines of `these` that `others` lacks, counting repeats.
std::vector<NumberedLine> lines_not_in(const std::vector<NumberedLine>& these,
                                       const std::vector<NumberedLine>& others) {
  std::map<std::string, uint64_t> available;
  for (const NumberedLine& line : others) ++available[without_blanks(line.text)];
  std::vector<NumberedLine> unmatched;
  for (const NumberedLine& line : these) {
    const auto match = available.find(without_blanks(line.text));
    if (match != available.end() && match->second > 0) {
      --match->second;
    } else {
      unmatched.push_back(line);
    }
  }
  return unmatched;
}

}  // namespace

std::optional<Difference> compare_text(std::string_view expected, std::string_view got,
                                       const Tolerance& tolerance) {
  const std::string expected_text = decode_text(expected);
  const std::string got_text = decode_text(got);
  const std::vector<NumberedLine> wanted = filled_lines(expected_text);
  const std::vector<NumberedLine> given = filled_lines(got_text);
  const size_t shared = std::min(wanted.size(), given.size());
  const size_t total = std::max(wanted.size(), given.size());

  std::optional<Difference> first;
  uint64_t differing = total - shared;
  for (size_t i = 0; i < shared; ++i) {
    std::optional<Difference> difference = line_difference(wanted[i].text, given[i], tolerance);
    differing += difference ? 1 : 0;
    if (!first) first = std::move(difference);
  }
  if (differing == 0) return std::nullopt;
  if (!first && shared < given.size()) {
    first = {.where = "line " + std::to_string(given[shared].number),
             .expected = "the end of the output",
             .got = in_quotes(given[shared].text)};
  } else if (!first) {
    first = {.where = "line " + std::to_string(given.empty() ? 1 : given.back().number + 1),
             .expected = in_quotes(wanted[shared].text),
             .got = "the end of the output"};
  }
  first->differing = differing;
  first->total = total;
  return with_encoding_named(with_message(*first, "line"), expected_text, got_text);
}

std::optional<Difference> compare_unordered_lines(std::string_view expected, std::string_view got) {
  const std::string expected_text = decode_text(expected);
  const std::string got_text = decode_text(got);
  const std::vector<NumberedLine> wanted = filled_lines(expected_text);
  const std::vector<NumberedLine> given = filled_lines(got_text);
  const std::vector<NumberedLine> missing = lines_not_in(wanted, given);
  const std::vector<NumberedLine> extra = lines_not_in(given, wanted);
  if (missing.empty() && extra.empty()) return std::nullopt;

  Difference difference{
      .where = extra.empty() ? "any line" : "line " + std::to_string(extra[0].number),
      .expected = missing.empty() ? "no such line" : in_quotes(missing[0].text),
      .got = extra.empty() ? "no such line" : in_quotes(extra[0].text),
      .differing = missing.size() + extra.size(),
      .total = wanted.size() + extra.size()};
  if (!missing.empty()) difference.message = "the line " + difference.expected + " is missing";
  if (!missing.empty() && !extra.empty()) difference.message += ", and ";
  if (!extra.empty())
    difference.message += difference.where + ", " + difference.got + ", is not expected";
  difference.message += "; " + with_commas(missing.size()) + " missing and " +
                        with_commas(extra.size()) + " extra, of " + with_commas(wanted.size()) +
                        " expected";
  return with_encoding_named(std::move(difference), expected_text, got_text);
}

}  // namespace warpgrade::compare
