// Code that nvcc accepts, with a warning at most, and clang refuses. Each mend is known by the
// shape of the source around the token that clang points at, and leaves any other error there an
// error.

#include <fmt/core.h>

#include <algorithm>

#include "source/functions.h"
#include "source/mend.h"

namespace warpgrade::source {
namespace {

struct Refusal {
  const Tokens& tokens;
  size_t at;
  bool on_device;
  Edits& edits;
};

bool opens_brackets(const Token& token) { return is_one_of(token.text, {"(", "[", "{"}); }

/// The next ',', ';' or closing bracket outside brackets.
size_t end_of_item(const Tokens& tokens, size_t i) {
  while (i < tokens.size() && !is_one_of(tokens[i].text, {",", ";", ")", "]", "}"})) {
    i = (opens_brackets(tokens[i]) ? tokens.partner(i) : i) + 1;
  }
  return std::min(i, tokens.size());
}

size_t start_of_statement(const Tokens& tokens, size_t i) {
  while (i > 0 && !tokens[i - 1].in_directive && !is_one_of(tokens[i - 1].text, {";", "{", "}"}))
    --i;
  return i;
}

std::string on_one_line(const Tokens& tokens, size_t first, size_t end) {
  std::string text;
  for (size_t i = first; i < end; ++i) {
    if (i > first && tokens[i - 1].text.end() != tokens[i].text.begin()) text += ' ';
    text += tokens[i].text;
  }
  return text;
}

/// nvcc runs no constructor of a shared variable. `__shared__ T a[4];` becomes a type, bytes of
/// that size under the same name, and a reference to them.
void skip_shared_constructors(const Refusal& refusal) {
  const auto& [tokens, at, on_device, edits] = refusal;
  const size_t first = start_of_statement(tokens, at);
  size_t end = first;
  std::vector<size_t> names;
  int angles = 0;
  for (; end < tokens.size() && tokens[end] != ";"; ++end) {
    if (is_one_of(tokens[end].text, {"=", "{", "extern"})) return;
    if (opens_brackets(tokens[end])) end = tokens.partner(end);
    angles += static_cast<int>(tokens[end] == "<") - static_cast<int>(tokens[end] == ">");
    if (angles == 0 && tokens[end].kind == TokenKind::word &&
        is_one_of(tokens[end + 1].text, {"[", ",", ";"})) {
      names.push_back(end);
    }
  }
  if (!on_device || end >= tokens.size() || std::ranges::count(names, at) == 0 ||
      std::find(tokens.begin() + first, tokens.begin() + at, "__shared__") == tokens.begin() + at) {
    return;
  }
  for (size_t i = first; i < at; ++i) {
    if (tokens[i] == "__shared__") edits.replace(tokens[i].text, "typedef");
    if (tokens[i] == "static") edits.replace(tokens[i].text, "");
  }
  std::string rest = ";";
  for (const size_t name : names) {
    edits.replace(tokens[name].text, fmt::format("__wg_{}", tokens[name].text));
    rest += fmt::format(
        " __wg_{0}& {0} = *(__wg_{0}*)({{ __shared__ __align__(alignof(__wg_{0})) char "
        "{0}[sizeof(__wg_{0})]; {0}; }});",
        tokens[name].text);
  }
  edits.replace(tokens[end].text, rest);
}

/// Assignments that do what the braces at `open` would for `array`.
std::string assignments_to(const std::string& array, int dimensions, const Tokens& tokens,
                           size_t open) {
  if (tokens[open].kind == TokenKind::literal) {
    return fmt::format("__builtin_strcpy({}, {}); ", array, tokens[open].text);
  }
  std::string text;
  for (size_t item = open + 1, index = 0; item < tokens.partner(open); ++index) {
    const size_t end = end_of_item(tokens, item);
    if (dimensions > 1 && (tokens[item] == "{" || tokens[item].text.starts_with('"'))) {
      text += assignments_to(fmt::format("{}[{}]", array, index), dimensions - 1, tokens, item);
    } else {
      text += fmt::format("((__wg_element*){})[{}] = {}; ", array, index,
                          on_one_line(tokens, item, end));
    }
    item = end + 1;
  }
  return text;
}

/// g++ lets an array of variable size have an initialiser. A second declarator does its work.
void initialise_sized_array(const Refusal& refusal) {
  const auto& [tokens, at, on_device, edits] = refusal;
  // clang points at the size, or at the name if a string initialises it.
  size_t open = tokens[at + 1] == "[" && tokens[at - 1] == "char" ? at + 1 : at;
  while (open > 0 && !is_one_of(tokens[open].text, {"[", ";", "{", "}", "="})) --open;
  if (on_device || open == at || tokens[open] != "[") return;
  while (tokens[open - 1] == "]" && tokens.partner(open - 1) < open)
    open = tokens.partner(open - 1);
  const std::string name(tokens[open - 1].text);
  std::string element = name;
  int dimensions = 0;
  size_t next = open;
  for (; tokens[next] == "["; next = tokens.partner(next) + 1, ++dimensions) element += "[0]";
  const size_t value = tokens[next] == "=" ? next + 1 : next;
  const bool is_declared =
      tokens[open - 2].kind == TokenKind::word || is_one_of(tokens[open - 2].text, {"*", ",", ">"});
  if (!is_declared || (tokens[value] != "{" && !tokens[value].text.starts_with('"'))) return;
  const size_t last = tokens[value] == "{" ? tokens.partner(value) : value;
  if (last >= tokens.size()) return;
  edits.replace(
      tokens.span(next, last),
      fmt::format(", *__wg_{0} = ({{ typedef __typeof__({1}) __wg_element; for (unsigned long "
                  "__wg_i = 0; __wg_i < sizeof({0}) / sizeof({1}); ++__wg_i) "
                  "((__wg_element*){0})[__wg_i] = __wg_element(); {2}nullptr; }})",
                  name, element, assignments_to(name, dimensions, tokens, value)));
}

/// `pointer > 0`, `pointer == false`.
void compare_pointer_with_null(const Refusal& refusal) {
  const auto& [tokens, at, on_device, edits] = refusal;
  const size_t right = tokens[at + 1] == "=" ? at + 2 : at + 1;
  const bool is_order = is_one_of(tokens[at].text, {"<", ">"});
  if (!is_order && !(is_one_of(tokens[at].text, {"=", "!"}) && right == at + 2)) return;
  for (const size_t side : {right, at - 1}) {
    if (is_one_of(tokens[side].text, {"0", "0L", "0u", "NULL", "nullptr", "false", "'\\0'"})) {
      return edits.replace(tokens[side].text, "(const volatile void*)0");
    }
  }
}

/// In device code, a `case` may follow a variable with an initialiser. Braces end its scope.
void enclose_earlier_case(const Refusal& refusal) {
  const auto& [tokens, at, on_device, edits] = refusal;
  const auto is_label = [&tokens = tokens](size_t i) {
    return is_one_of(tokens[i].text, {"case", "default"});
  };
  if (!on_device || !is_label(at)) return;
  size_t colon = at - 1;
  while (colon < at && !is_label(colon) && tokens[colon] != "{") {
    colon = (tokens[colon] == "}" ? tokens.partner(colon) : colon) - 1;
  }
  if (!is_label(colon)) return;
  while (colon < at &&
         (tokens[colon] != ":" || tokens[colon + 1] == ":" || tokens[colon - 1] == ":")) {
    ++colon;
  }
  if (colon + 1 >= at) return;
  edits.insert_after(tokens[colon], "{");
  edits.insert_before(tokens[at], "}");
}

/// `(int)pointer` keeps the low bits.
void cast_pointer_in_two_steps(const Refusal& refusal) {
  const auto& [tokens, at, on_device, edits] = refusal;
  const bool is_named_cast = tokens.spell(at, {"reinterpret_cast", "<"});
  const size_t first = at + (is_named_cast ? 2 : tokens[at] == "(" ? 1 : 0);
  size_t end = first;
  while (is_one_of(tokens[end].text, {"unsigned", "int", "short", "char", "uint", "int32_t",
                                      "uint32_t", "uint16_t", "uint8_t"})) {
    ++end;
  }
  if (end == first || tokens[end] != (is_named_cast ? ">" : first == at ? "(" : ")")) return;
  edits.replace(tokens.span(at, first == at ? end - 1 : end),
                fmt::format("({})(unsigned long)", on_one_line(tokens, first, end)));
}

/// Within device code, a variable in device or constant memory is static.
void make_device_variable_static(const Refusal& refusal) {
  const auto& [tokens, at, on_device, edits] = refusal;
  if (on_device && is_one_of(tokens[at].text, {"__device__", "__constant__"})) {
    edits.replace(tokens[at].text, fmt::format("static {}", tokens[at].text));
  }
}

/// nvcc takes `__shared__ alignas(16) float a[4]`. C's spelling may stand among the specifiers.
void align_among_specifiers(const Refusal& refusal) {
  const auto& [tokens, at, on_device, edits] = refusal;
  if (tokens[at] == "alignas") edits.replace(tokens[at].text, "_Alignas");
}

/// nvcc passes over an unroll pragma whose count it cannot use.
void drop_unroll(const Refusal& refusal) {
  const auto& [tokens, at, on_device, edits] = refusal;
  size_t start = at;
  while (tokens[start].in_directive && !tokens[start].opens_directive) --start;
  if (tokens[start].opens_directive && tokens.spell(start + 1, {"pragma", "unroll"})) {
    edits.replace(tokens.span(start, tokens.directive_end(start) - 1), "");
  }
}

/// nvcc takes `__device__ [[nodiscard]] int f()`. No standard attribute changes what code does.
void drop_attribute_among_specifiers(const Refusal& refusal) {
  const auto& [tokens, at, on_device, edits] = refusal;
  if (tokens.spell(at, {"[", "["}) && tokens[at - 1].kind == TokenKind::word &&
      tokens.partner(at) < tokens.size() && !contains(tokens.span(at, tokens.partner(at)), "::")) {
    edits.replace(tokens.span(at, tokens.partner(at)), "");
  }
}

bool is_runtime_call_for_kernels(const Token& token) {
  return is_one_of(token.text,
                   {"cudaStreamCreateWithFlags", "cudaStreamDestroy", "cudaGetLastError",
                    "cudaPeekAtLastError", "cudaGetErrorString", "cudaMalloc", "cudaFree"});
}

/// An object among printf's values prints nonsense, but the program goes on.
void pass_objects_to_printf(const Refusal& refusal) {
  const auto& [tokens, at, on_device, edits] = refusal;
  if (is_runtime_call_for_kernels(tokens[at])) return;
  size_t name = at;
  while (name > 0 && tokens[name] != ";" && !tokens[name].text.ends_with("printf")) --name;
  const size_t close = tokens.partner(name + 1);
  if (tokens[name] == ";" || tokens[name + 1] != "(" || close < at || close >= tokens.size())
    return;
  bool after_format = false;
  for (size_t item = name + 2; item < close;) {
    const size_t end = end_of_item(tokens, item);
    // The brackets must hold the whole of `pair<int, int>(1, 2)`.
    if (std::find(tokens.begin() + item, tokens.begin() + end, "<") != tokens.begin() + end) return;
    if (after_format && end > item && tokens[item].kind != TokenKind::literal &&
        (item == at || name == at)) {
      edits.replace(tokens.span(item, end - 1),
                    fmt::format("__wg_as_scalar({})", on_one_line(tokens, item, end)));
    }
    after_format |= tokens[item].kind == TokenKind::literal;
    item = end + 1;
  }
}

/// `Tile<T>::Row row;` within a template.
void add_typename(const Refusal& refusal) {
  const auto& [tokens, at, on_device, edits] = refusal;
  size_t next = at;
  bool is_qualified = false;
  for (; tokens[next].kind == TokenKind::word; next += 2, is_qualified = true) {
    ++next;
    for (int depth = 0; next < tokens.size() && (depth > 0 || tokens[next] == "<"); ++next) {
      if (tokens[next] == ";") return;
      depth += static_cast<int>(tokens[next] == "<") - static_cast<int>(tokens[next] == ">");
    }
    if (!tokens.spell(next, {":", ":"})) break;
  }
  if (is_qualified && tokens[at - 1] != "typename" && tokens[next].kind == TokenKind::word) {
    edits.replace(tokens[at].text, fmt::format("typename {}", tokens[at].text));
  }
}

/// To g++, a letter of several bytes between single quotes is a number made of those bytes.
void spell_out_wide_character(const Refusal& refusal) {
  const auto& [tokens, at, on_device, edits] = refusal;
  const std::string_view text = tokens[at].text;
  if (!text.starts_with('\'') || text.size() < 3 || static_cast<unsigned char>(text[1]) < 0x80)
    return;
  std::string escaped;
  for (const unsigned char byte : text.substr(1, text.size() - 2)) {
    escaped += fmt::format("\\x{:x}", byte);
  }
  edits.replace(text, "'" + escaped + "'");
}

/// g++ only warns of `int main(int argc, char* argv)`.
void call_main_as_written(const Refusal& refusal) {
  const auto& [tokens, at, on_device, edits] = refusal;
  if (find_main(tokens) != at || tokens[at + 2] == ")") return;
  const size_t close = tokens.partner(tokens.partner(at + 1) + 1);
  if (close >= tokens.size()) return;
  edits.replace(tokens[at].text, "main_as_written");
  edits.replace(
      tokens[close].text,
      "return 0; } int main(int count, char** words, char** environment) { return "
      "((int (*)(int, char**, char**))(void*)main_as_written)(count, words, environment); }");
}

/// A kernel may launch another, and call a little of the runtime: see warpgrade/child_launch.h.
void launch_from_device(const Refusal& refusal) {
  const auto& [tokens, at, on_device, edits] = refusal;
  // A macro that checks for errors may serve both sides.
  if (tokens[at].in_directive &&
      is_one_of(tokens[at].text,
                {"cudaGetLastError", "cudaPeekAtLastError", "cudaGetErrorString"})) {
    return edits.insert_before(tokens[at], "__wg_");
  }
  if (!on_device || tokens[at].kind != TokenKind::word) return;
  if (is_runtime_call_for_kernels(tokens[at])) return edits.insert_before(tokens[at], "__wg_");
  const auto find = [&tokens = tokens](size_t i, std::string_view mark) {
    while (i < tokens.size() && tokens[i] != ";" && !tokens.spell(i, {mark, mark, mark})) ++i;
    return i;
  };
  const size_t open = find(at, "<");
  const size_t close = find(open, ">");
  if (tokens[at + 1] != "<" || tokens[close] != ">" || close < open + 3) return;
  size_t first = at;
  while (tokens[first - 1] == ":" && tokens[first - 2] == ":") first -= 3;
  edits.insert_before(tokens[first], "__wg_child<");
  edits.replace(tokens.span(open, open + 2), " >(");
  edits.replace(tokens.span(close, close + 2), ")");
}

}  // namespace

void mend_refused(const Tokens& tokens, size_t at, bool on_device, Edits& edits) {
  for (const auto mend :
       {skip_shared_constructors, initialise_sized_array, compare_pointer_with_null,
        enclose_earlier_case, cast_pointer_in_two_steps, make_device_variable_static,
        align_among_specifiers, drop_unroll, pass_objects_to_printf, add_typename,
        spell_out_wide_character, call_main_as_written, launch_from_device,
        drop_attribute_among_specifiers}) {
    mend({tokens, at, on_device, edits});
  }
  mend_refused_types(tokens, at, on_device, edits);
  mend_refused_builtins(tokens, at, on_device, edits);
}

}  // namespace warpgrade::source
