#include "source/braces.h"

#include <vector>

namespace warpgrade::source {
namespace {

/// Of the line on which the statement before a brace starts.
size_t indentation_at(const Tokens& tokens, size_t brace) {
  const bool follows_brackets = tokens[brace] == "{" && tokens[brace - 1] == ")";
  const size_t first = follows_brackets ? std::min(tokens.partner(brace - 1), brace) : brace;
  const std::string_view source = tokens.source();
  size_t width = 0;
  for (size_t i = source.rfind('\n', tokens[first].text.data() - source.data()) + 1;
       source[i] == ' ' || source[i] == '\t'; ++i) {
    width += source[i] == '\t' ? 4 : 1;
  }
  return width;
}

}  // namespace

std::optional<size_t> find_unpaired_brace(const Tokens& tokens) {
  std::vector<size_t> open;
  std::optional<size_t> closed_further_out;
  std::optional<size_t> closes_further_out;
  for (size_t i = 0; i < tokens.size(); ++i) {
    // Each branch of a condition may open the same block.
    if (tokens[i].opens_directive && tokens.directive(i).starts_with("el")) return std::nullopt;
    if (tokens[i].in_directive) continue;
    if (tokens[i] == "{") open.push_back(i);
    if (tokens[i] != "}") continue;
    if (open.empty()) return closes_further_out.value_or(i);
    const size_t opened_at = indentation_at(tokens, open.back());
    const size_t closed_at = indentation_at(tokens, i);
    if (closed_at < opened_at && !closed_further_out) closed_further_out = open.back();
    if (closed_at > opened_at && !closes_further_out) closes_further_out = i;
    open.pop_back();
    if (open.empty() && closed_at == opened_at)
      closed_further_out = closes_further_out = std::nullopt;
  }
  if (open.empty()) return std::nullopt;
  return closed_further_out.value_or(open.back());
}

}  // namespace warpgrade::source
