// A word processor, a slide or a chat turns quotes and minus signs into others that look the same.
// Outside comments and literals they can mean nothing else.

#include <algorithm>
#include <array>

#include "source/mend.h"

namespace warpgrade::source {
namespace {

struct Lookalike {
  std::string_view typed;
  std::string_view meant;
};

constexpr auto kLookalikes = std::to_array<Lookalike>({
    {"\u201C", "\""}, {"\u201D", "\""}, {"\u201E", "\""},  {"\u00AB", "\""}, {"\u00BB", "\""},
    {"\u2018", "'"},  {"\u2019", "'"},  {"\u201A", "'"},   {"\u2212", "-"},  {"\u2013", "-"},
    {"\u2011", "-"},  {"\u2014", "--"}, {"\u2026", "..."}, {"\u200B", ""},   {"\uFEFF", ""},
    {"\uFF1B", ";"},  {"\uFF0C", ","},  {"\uFF08", "("},   {"\uFF09", ")"},
});

const Lookalike* lookalike_at(std::string_view text, size_t at) {
  const auto* found = std::ranges::find_if(
      kLookalikes, [&](const Lookalike& each) { return text.substr(at).starts_with(each.typed); });
  return found == kLookalikes.end() ? nullptr : found;
}

bool is_misread(const Token& token) {
  const std::string_view text = token.text;
  // A literal that opened with a plain quote may have closed with another.
  const bool is_open =
      token.kind == TokenKind::literal && text.back() != text.front() && !text.ends_with('"');
  if (!is_open && token.kind != TokenKind::word && token.kind != TokenKind::number) return false;
  for (size_t i = 0; i < text.size(); ++i) {
    if (static_cast<unsigned char>(text[i]) >= 0x80 && lookalike_at(text, i) != nullptr)
      return true;
  }
  return false;
}

/// `line` starts outside any literal. What stands between a pair of quotes is kept.
std::string retyped(std::string_view line) {
  std::string plain;
  std::string_view quote;
  for (size_t i = 0; i < line.size();) {
    if (quote.empty() && is_one_of(line.substr(i, 2), {"//", "/*"}))
      return plain.append(line.substr(i));
    const Lookalike* lookalike = lookalike_at(line, i);
    const std::string_view typed = lookalike != nullptr ? lookalike->typed : line.substr(i, 1);
    const std::string_view meant = lookalike != nullptr ? lookalike->meant : typed;
    const bool is_escaped = !quote.empty() && typed == "\\";
    const bool is_quote = quote.empty() ? is_one_of(meant, {"\"", "'"}) : meant == quote;
    plain += quote.empty() || is_quote ? meant : typed;
    if (is_quote) quote = quote.empty() ? meant : "";
    i += typed.size();
    if (is_escaped && i < line.size()) {
      const Lookalike* next = lookalike_at(line, i);
      plain += next != nullptr ? next->meant : line.substr(i, 1);
      i += next != nullptr ? next->typed.size() : 1;
    }
  }
  return plain;
}

}  // namespace

std::string with_plain_punctuation(std::string text) {
  if (std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; })) return text;
  Edits edits(text);
  for (const Token& token : Tokens(text)) {
    if (!is_misread(token)) continue;
    // Of edits that overlap, the first counts: one for each line.
    std::string_view rest = std::string_view(text).substr(token.text.data() - text.data());
    rest = rest.substr(0, rest.find('\n'));
    edits.replace(rest, retyped(rest));
  }
  return edits.applied();
}

}  // namespace warpgrade::source
