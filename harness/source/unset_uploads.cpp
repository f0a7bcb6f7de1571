#include "source/unset_uploads.h"

#include <fmt/core.h>

#include <map>
#include <optional>

#include "base/unwritten.h"

namespace warpgrade::source {
namespace {

bool is_number_type(const Token& token) {
  return is_one_of(token.text, {"int", "unsigned", "long", "float", "double", "size_t", "int32_t",
                                "uint32_t", "int64_t", "uint64_t"});
}

/// The first of `marks` from `index` on, outside any bracket that opens on the way.
size_t next_of(const Tokens& tokens, size_t index, std::initializer_list<std::string_view> marks) {
  for (; index < tokens.size() && !is_one_of(tokens[index].text, marks); ++index) {
    if (is_one_of(tokens[index].text, {"(", "[", "{"})) index = tokens.partner(index);
  }
  return index;
}

/// Backwards, for an opening bracket or the end of a statement. Tokens::size() if there is none.
size_t previous_of(const Tokens& tokens, size_t index,
                   std::initializer_list<std::string_view> marks) {
  while (index-- > 0) {
    if (is_one_of(tokens[index].text, marks)) return index;
    if (!is_one_of(tokens[index].text, {")", "]", "}"})) continue;
    if (tokens.partner(index) > index) break;
    index = tokens.partner(index);
  }
  return tokens.size();
}

std::optional<size_t> previous_mention(const Tokens& tokens, size_t name) {
  for (size_t at = name; at-- > 0;) {
    const bool is_sized = tokens[at - 1] == "sizeof" || tokens.spell(at - 2, {"sizeof", "("});
    if (tokens[at] == tokens[name].text && !is_sized) return at;
  }
  return std::nullopt;
}

/// The semicolon, if `name` is declared there with no value, in a block that holds `use`.
std::optional<size_t> end_of_bare_declaration(const Tokens& tokens, size_t name, size_t use) {
  size_t after = name + 1;
  while (tokens[after] == "[") after = tokens.partner(after) + 1;
  const size_t before = previous_of(tokens, name, {";", "{", "}", "("});
  const size_t block = previous_of(tokens, name, {"{"});
  const bool is_bare = is_one_of(tokens[after].text, {",", ";"}) &&
                       (tokens[name - 1] == "," || is_number_type(tokens[name - 1])) &&
                       tokens[before] != "(" && is_number_type(tokens[before + 1]) &&
                       tokens[before + 2] != "short" && tokens[before + 2] != "char";
  const bool is_local =
      !tokens[name].in_directive && tokens[block - 1] == ")" && use < tokens.partner(block);
  if (!is_bare || !is_local || block == tokens.size()) return std::nullopt;
  const size_t end = next_of(tokens, after, {";"});
  return end < use ? std::optional(end) : std::nullopt;
}

}  // namespace

void mark_unset_uploads(const Tokens& tokens, Edits& edits) {
  constexpr int kMostCopies = 256;  // each costs a pass over the file
  int copies = 0;
  std::map<size_t, std::string> fills;
  for (size_t i = 0; i < tokens.size() && copies < kMostCopies; ++i) {
    if (!is_one_of(tokens[i].text, {"cudaMemcpy", "cudaMemcpyAsync"}) || tokens[i + 1] != "(")
      continue;
    ++copies;
    size_t source = next_of(tokens, i + 2, {",", ")"}) + 1;
    if (tokens[source] == "&") ++source;
    if (tokens[source].kind != TokenKind::word || tokens[source + 1] != ",") continue;
    const std::optional<size_t> name = previous_mention(tokens, source);
    const std::optional<size_t> end =
        name ? end_of_bare_declaration(tokens, *name, source) : std::nullopt;
    if (!end) continue;
    fills[*end] += fmt::format(
        "for (unsigned long __wg_i = 0; __wg_i < sizeof {0} / 4; ++__wg_i) "
        "((unsigned*)&{0})[__wg_i] = {1}u;",
        tokens[*name].text, kUnwrittenWord);
  }
  for (const auto& [end, text] : fills) edits.insert_after(tokens[end], text);
}

}  // namespace warpgrade::source
