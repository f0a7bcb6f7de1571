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
void make_floats_constant(const Tokens& tokens, Edits& edits) {
  std::set<std::string_view> constants;
  const auto is_plain = [&](const Token& token) {
    return token.kind == TokenKind::number || constants.contains(token.text) ||
           is_one_of(token.text, {"+", "-", "*", "/", "(", ")"});
  };
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i] == "{") i = tokens.partner(i);
    if (tokens[i] != "const" || !is_one_of(tokens[i + 1].text, {"float", "double"}) ||
        tokens[i + 3] != "=") {
      continue;
    }
    size_t end = i + 4;
    while (is_plain(tokens[end])) ++end;
    if (tokens[end] != ";" || tokens[i - 1] == "(" || tokens[i - 1] == ",") continue;
    constants.insert(tokens[i + 2].text);
    edits.replace(tokens[i].text, "constexpr");
  }
}

}  // namespace

void mend_refused_types(const Tokens& tokens, size_t at, bool on_device, Edits& edits) {
  count_bytes_from_void(tokens, at, edits);
  cast_to_own_type(tokens, at, edits);
  if (on_device && tokens[at] == "[") make_floats_constant(tokens, edits);
}

}  // namespace warpgrade::source
