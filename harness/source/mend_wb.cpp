// Courses changed their copies of wb.h. Ours replaces those, so their changes are carried
// over into the program that relied on them.

#include <algorithm>

#include "source/mend.h"

namespace warpgrade::source {
namespace {

/// Whether `(unsigned int*)` or `static_cast<int*>(` comes just before the token.
bool follows_integer_cast(const Tokens& tokens, size_t index) {
  const size_t star = tokens.spell(index - 3, {"*", ">", "("}) ? index - 3 : index - 2;
  return tokens[star] == "*" && is_one_of(tokens[star + 1].text, {")", ">"}) &&
         is_one_of(tokens[star - 1].text, {"int", "unsigned", "uint", "int32_t", "uint32_t"});
}

/// Whether the variable that this statement assigns is read as floats somewhere: the program then
/// converts them by hand.
bool is_read_as_floats(const Tokens& tokens, size_t call) {
  constexpr size_t kLongestCast = 10;
  size_t equals = call;
  while (call - equals < kLongestCast && tokens[equals] != "=") --equals;
  const std::string_view variable = tokens[equals - 1].text;
  for (size_t i = 0; i < tokens.size() && tokens[equals] == "="; ++i) {
    if (tokens.spell(i, {"float", "*", ")", variable}) ||
        tokens.spell(i, {"float", "*", ">", "(", variable})) {
      return true;
    }
  }
  return false;
}

/// wbImport with no type gives floats, which a program that casts them to integers cannot want.
void import_integers_where_cast(const Tokens& tokens, Edits& edits) {
  constexpr int kMostImports = 64;  // each costs a pass over the file
  int imports = 0;
  for (size_t i = 0; i < tokens.size() && imports < kMostImports; ++i) {
    if (!tokens.spell(i, {"wbImport", "("}) || !follows_integer_cast(tokens, i)) continue;
    ++imports;
    const size_t close = tokens.partner(i + 1);
    const bool ends_with_a_size = tokens[close - 2] == "&";
    if (ends_with_a_size && !is_read_as_floats(tokens, i))
      edits.replace(tokens[i].text, "wbImportInts");
  }
}

/// The closing brace, if a function's definition has its name at `index`.
std::optional<size_t> end_of_definition(const Tokens& tokens, size_t index) {
  const size_t body = tokens.partner(index + 1) + 1;
  if (tokens[index].in_directive || tokens[index + 1] != "(" || tokens[body] != "{")
    return std::nullopt;
  return tokens.partner(body);
}

/// A program's own wbSolution would keep the answer from `grade`. It is renamed out of the way,
/// along with the wbImport that goes with it. One that calls ours is only a wrapper, and stays.
void set_aside_own_library(const Tokens& tokens, Edits& edits) {
  std::vector<size_t> names;
  bool has_own_solution = false;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (!is_one_of(tokens[i].text, {"wbSolution", "wbImport"})) continue;
    const std::optional<size_t> end = end_of_definition(tokens, i);
    if (!end) continue;
    if (std::find(tokens.begin() + i + 1, tokens.begin() + *end, tokens[i].text) ==
        tokens.begin() + *end) {
      names.push_back(i);
      has_own_solution |= tokens[i] == "wbSolution";
    }
    i = *end;
  }
  if (!has_own_solution) return;
  for (const size_t name : names) edits.insert_after(tokens[name], "_unused");
}

}  // namespace

void open_std_after_wb(const Tokens& tokens, Edits& edits) {
  const auto include = std::find_if(tokens.begin(), tokens.end(), [](const Token& token) {
    return token.kind == TokenKind::header_name && contains(token.text, "wb.h");
  });
  const auto code =
      std::find_if(include, tokens.end(), [](const Token& token) { return !token.in_directive; });
  if (code != tokens.end()) edits.insert_before(*code, "using namespace std; ");
}

void mend_wb_calls(const Tokens& tokens, Edits& edits) {
  import_integers_where_cast(tokens, edits);
  set_aside_own_library(tokens, edits);
}

}  // namespace warpgrade::source
