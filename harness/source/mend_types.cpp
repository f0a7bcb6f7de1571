// Refused code whose types g++ and nvcc treat more loosely than clang does.

#include <fmt/core.h>

#include <set>

#include "source/mend.h"

namespace warpgrade::source {
namespace {

/// g++ counts in bytes from a `void*`. The added operand leaves any other type as it is.
void count_bytes_from_void(const Tokens& tokens, size_t at, Edits& edits) {
  const bool follows_value =
      tokens[at - 1].kind == TokenKind::word || is_one_of(tokens[at - 1].text, {")", "]"});
  if (is_one_of(tokens[at].text, {"+", "-"}) && tokens[at + 1] != tokens[at].text &&
      tokens[at + 1] != ">" && follows_value && tokens[at - 1] != "return") {
    edits.replace(tokens[at].text, fmt::format("+ __wg_as_bytes {}", tokens[at].text));
  }
}

/// In `int (*rows)[n] = (int (*)[n])p`, clang takes the two variable sizes for different types.
void cast_to_own_type(const Tokens& tokens, size_t at, Edits& edits) {
  if (!tokens.spell(at - 2, {"(", "*"}) || !tokens.spell(at + 1, {")", "["})) return;
  size_t next = at + 2;
  while (tokens[next] == "[") next = tokens.partner(next) + 1;
  const size_t close = tokens.partner(next + 1);
  if (!tokens.spell(next, {"=", "("}) || close >= tokens.size() || tokens[close - 1] != "]" ||
      !contains(tokens.span(next, close), "*)")) {
    return;
  }
  edits.replace(tokens.span(next + 2, close - 1), fmt::format("__typeof__({})", tokens[at].text));
}

/// To nvcc a `const float` with a plain value is a constant, and so is a size computed from it.
/// This mends those that are in scope at `at`, if that token or what it names may be such a size.
void make_floats_constant(const Tokens& tokens, size_t at, bool on_device, Edits& edits) {
  std::set<std::string_view> constants;
  std::set<std::string_view> from_floats;
  std::vector<size_t> keywords;
  const auto is_plain = [&](const Token& token) {
    return token.kind == TokenKind::number || constants.contains(token.text) ||
           is_one_of(token.text, {"+", "-", "*", "/", "(", ")", "int", "float", "double"});
  };
  for (size_t i = 0; i < at; ++i) {
    if (tokens[i] == "{" && tokens.partner(i) < at) i = tokens.partner(i);
    if (tokens[i] != "const" || is_one_of(tokens[i - 1].text, {"(", ","})) continue;
    size_t name = i + 1;
    while (tokens[name + 1].kind == TokenKind::word) ++name;
    const bool is_float = is_one_of(tokens[name - 1].text, {"float", "double"});
    bool needs_float = is_float;
    size_t end = name + 2;
    for (; is_plain(tokens[end]); ++end) needs_float |= from_floats.contains(tokens[end].text);
    if (tokens[name + 1] != "=" || tokens[end] != ";") continue;
    constants.insert(tokens[name].text);
    if (needs_float) from_floats.insert(tokens[name].text);
    if (is_float) keywords.push_back(i);
  }
  if (!(on_device && tokens[at] == "[") && !from_floats.contains(tokens[at].text)) return;
  for (const size_t keyword : keywords) edits.replace(tokens[keyword].text, "constexpr");
}

/// `typeof`, `sizeof(void)`, and `'\0'` for a null pointer.
void respell_extensions(const Tokens& tokens, size_t at, Edits& edits) {
  if (tokens.spell(at, {"typeof", "("})) edits.replace(tokens[at].text, "__typeof__");
  if (tokens.spell(at, {"sizeof", "(", "void", ")"})) edits.replace(tokens[at + 2].text, "char");
  // clang points at the value in an assignment, and at the name in a declaration.
  const size_t value = tokens[at - 1] == "*" ? at + 2 : at;
  if (tokens.spell(value - 1, {"=", "'\\0'", ";"})) edits.replace(tokens[value].text, "0");
}

}  // namespace

void mend_refused_types(const Tokens& tokens, size_t at, bool on_device, Edits& edits) {
  count_bytes_from_void(tokens, at, edits);
  cast_to_own_type(tokens, at, edits);
  make_floats_constant(tokens, at, on_device, edits);
  respell_extensions(tokens, at, edits);
}

}  // namespace warpgrade::source
