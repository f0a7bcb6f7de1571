#include "source/mend.h"

#include <cctype>

#include "base/text.h"
#include "source/functions.h"

namespace warpgrade::source {
namespace {

/// Visual Studio's formatter turns `<<<a, b>>>` into `<< <a, b >> >`. Only nvcc takes bare
/// braces for a launch's sizes.
void join_chevrons(const Tokens& tokens, Edits& edits) {
  bool in_launch = false;
  const auto join = [&](size_t first, const char* chevrons) {
    const std::string_view written = tokens.span(first, first + 2);
    if (written == chevrons) return;
    std::string joined = chevrons;
    if (!contains(written, "\n")) joined.resize(written.size(), ' ');
    edits.replace(written, joined);
  };
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (tokens.spell(i, {"<", "<", "<"}) && tokens[i - 1] != "operator") {
      join(i, "<<<");
      in_launch = true;
    } else if (in_launch && tokens[i] == "(") {
      i = tokens.partner(i);
    } else if (in_launch && tokens[i] == "{" && is_one_of(tokens[i - 1].text, {"<", ","})) {
      edits.insert_before(tokens[i], "dim3");
      i = tokens.partner(i);
    } else if (in_launch && tokens.spell(i, {">", ">", ">"}) && tokens[i + 3] != ">") {
      join(i, ">>>");
      in_launch = false;
    } else if (tokens[i] == ";") {
      in_launch = false;
    }
  }
}

/// Whether the brace at `index` opens a lambda's or a local class's body.
bool opens_other_function(const Tokens& tokens, size_t index) {
  if (is_one_of(tokens[index - 2].text, {"struct", "class"})) return true;
  size_t before = index - 1;
  if (tokens.spell(before - 2, {"-", ">", "void"})) before -= 3;
  if (tokens[before] == "mutable") --before;
  if (tokens[before] == ")") before = tokens.partner(before) - 1;
  return tokens[before] == "]";
}

void give_main_a_result(const Tokens& tokens, Edits& edits) {
  const std::optional<size_t> name = find_main(tokens);
  if (!name) return;
  const Token& before = tokens[*name - 1];
  if (before == "void") {
    edits.replace(before.text, "int ");
  } else if (before.kind != TokenKind::word || before.in_directive) {
    edits.insert_before(tokens[*name], "int ");
  }
  const size_t body = tokens.partner(*name + 1) + 1;
  for (size_t i = body + 1; i < tokens.partner(body); ++i) {
    if (tokens[i] == "{" && opens_other_function(tokens, i)) i = tokens.partner(i);
    if (tokens.spell(i, {"return", ";"}) && !tokens[i].in_directive) {
      edits.insert_after(tokens[i], " 0");
    }
  }
}

/// `x = unsigned int(y)` becomes `x = (unsigned int)(y)`.
void bracket_long_casts(const Tokens& tokens, Edits& edits) {
  const auto is_type_word = [&](size_t i) {
    return is_one_of(tokens[i].text, {"unsigned", "signed", "long", "short", "int", "char"});
  };
  for (size_t i = 1; i < tokens.size(); ++i) {
    if (!is_type_word(i) ||
        !is_one_of(tokens[i - 1].text, {"=", "(", ",", "[", "+", "-", "*", "/", "%", "return"})) {
      continue;
    }
    size_t last = i;
    while (is_type_word(last + 1)) ++last;
    // These would be types: `unsigned int (*f)(int)`, `using F = unsigned int(int)`.
    const bool is_type = is_one_of(tokens[last + 2].text, {"*", "&", ")"}) ||
                         tokens[i - 3] == "using" ||
                         is_one_of(tokens[tokens.partner(last + 1) + 1].text, {"(", "["});
    if (last == i || tokens[last + 1] != "(" || is_type) continue;
    edits.insert_before(tokens[i], "(");
    edits.insert_after(tokens[last], ")");
  }
}

/// nvcc only warns of an unroll pragma with no loop after it, or with a count it cannot use.
bool is_idle_unroll(const Tokens& tokens, size_t start) {
  if (!tokens.spell(start + 1, {"pragma", "unroll"})) return false;
  const size_t end = tokens.directive_end(start);
  if (end == start + 4 && tokens[start + 3] == "0") return true;
  size_t next = end;
  while (tokens[next].opens_directive && tokens.directive(next) != "pragma") {
    next = tokens.directive_end(next);
  }
  return !is_one_of(tokens[next].text, {"for", "while", "do"});
}

void drop_harmful_directives(const Tokens& tokens, Edits& edits) {
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (!tokens[i].opens_directive) continue;
    // These are defined by hand to quieten IntelliSense.
    const bool sets_compiler_macro =
        is_one_of(tokens.directive(i), {"define", "undef"}) &&
        is_one_of(tokens[i + 2].text, {"__CUDACC__", "__CUDACC_RTC__"});
    if (sets_compiler_macro || is_idle_unroll(tokens, i)) {
      edits.replace(tokens.span(i, tokens.directive_end(i) - 1), "");
    }
  }
}

/// nvcc ignores `__device__` beside `__shared__`, and `extern` on all but an array with no size.
void simplify_shared_declarations(const Tokens& tokens, Edits& edits) {
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i + 1] != "__shared__" && tokens[i - 1] != "__shared__") continue;
    bool is_idle = tokens[i] == "__device__" && !tokens[i].in_directive;
    if (tokens[i] == "extern") {
      size_t next = i + 1;
      while (tokens[next].kind == TokenKind::word || tokens[next] == "*") ++next;
      is_idle = (tokens[next] == "[" && tokens[next + 1] != "]") ||
                (tokens[next] == ";" && !tokens[i].in_directive);
    }
    if (is_idle) edits.replace(tokens[i].text, std::string(tokens[i].text.size(), ' '));
  }
}

/// nvcc ignores a memory space on a parameter.
void drop_spaces_of_parameters(const Tokens& tokens, Edits& edits) {
  for (const Function& function : functions_in(tokens)) {
    for (size_t i = function.parameters + 1; i < tokens.partner(function.parameters); ++i) {
      if (is_one_of(tokens[i].text, {"__shared__", "__device__", "__constant__"}) &&
          is_one_of(tokens[i - 1].text, {"(", ",", "const", "volatile"})) {
        edits.replace(tokens[i].text, std::string(tokens[i].text.size(), ' '));
      }
    }
  }
}

/// In assembly with operands, clang wants `%%laneid` where nvcc also takes `%laneid`.
void escape_register_names(const Token& literal, Edits& edits) {
  const std::string_view text = literal.text;
  for (size_t at = text.find('%'); at < text.size() - 2; at = text.find('%', at + 2)) {
    const bool is_name = std::isalpha(static_cast<unsigned char>(text[at + 1])) &&
                         !std::isdigit(static_cast<unsigned char>(text[at + 2]));
    if (is_name) edits.replace(text.substr(at, 1), "%%");
  }
}

void escape_registers_in_assembly(const Tokens& tokens, Edits& edits) {
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (!is_one_of(tokens[i].text, {"asm", "__asm", "__asm__"})) continue;
    const size_t first = tokens[i + 1] == "(" ? i + 2 : i + 3;
    size_t end = first;
    while (tokens[end].kind == TokenKind::literal) ++end;
    if (tokens[end] != ":") continue;
    for (size_t each = first; each < end; ++each) escape_register_names(tokens[each], edits);
  }
}

/// In Shift-JIS, GBK and Big5 a character's second byte may be that of a backslash, which at the
/// end of a comment would draw the next line into it.
void keep_comments_to_their_lines(std::string& text) {
  for (size_t at = text.find("\\\n"); at != std::string::npos; at = text.find("\\\n", at + 1)) {
    const size_t start = text.rfind('\n', at) + 1;
    const std::string_view line = std::string_view(text).substr(start, at - start);
    if (contains(line, "//") && (line.back() & 0x80) != 0 && !is_utf8(line)) text[at] = '?';
  }
}

/// Code copied from a notebook begins with a line such as `%%writefile lab.cu`. No C++ does.
void drop_cell_magic(std::string& text) {
  const size_t start = text.find_first_not_of(" \t\n");
  if (start != std::string::npos && text.compare(start, 2, "%%") == 0)
    text.erase(start, text.find('\n', start) - start);
}

}  // namespace

std::string plain_source(std::string_view bytes) {
  constexpr char kDosEndOfFile = '\x1A';
  const std::string text = decode_text(bytes);
  std::string plain;
  plain.reserve(text.size() + 1);
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\r') {
      if (text[i + 1] != '\n') plain += '\n';
    } else if (text[i] != kDosEndOfFile) {
      plain += text[i];
    }
  }
  if (!plain.ends_with('\n')) plain += '\n';
  drop_cell_magic(plain);
  keep_comments_to_their_lines(plain);
  return with_plain_punctuation(std::move(plain));
}

void mend_dialect(const Tokens& tokens, Edits& edits) {
  join_chevrons(tokens, edits);
  give_main_a_result(tokens, edits);
  bracket_long_casts(tokens, edits);
  drop_harmful_directives(tokens, edits);
  simplify_shared_declarations(tokens, edits);
  drop_spaces_of_parameters(tokens, edits);
  escape_registers_in_assembly(tokens, edits);
}

void remove_launches(const Tokens& tokens, Edits& edits) {
  size_t first = 0;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (tokens.spell(i, {"<", "<", "<"}) && tokens[i - 1] != "operator") first = i;
    if (first == 0 || !tokens.spell(i, {">", ">", ">", "("})) continue;
    edits.replace(tokens.span(first, i + 2), "");
    first = 0;
  }
}

void remove_unrolling(const Tokens& tokens, Edits& edits) {
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (tokens.directive(i) == "pragma" && tokens[i + 2].text.ends_with("unroll")) {
      edits.replace(tokens.span(i, tokens.directive_end(i) - 1), "");
    } else if (tokens.spell(i, {"_Pragma", "("}) && tokens.partner(i + 1) < tokens.size()) {
      const std::string_view pragma = tokens.span(i, tokens.partner(i + 1));
      if (contains(pragma, "unroll")) edits.replace(pragma, "");
    }
  }
}

void rename_maskless_warp_calls(const Tokens& tokens, Edits& edits) {
  for (const Token& token : tokens) {
    if (is_one_of(token.text, {"__shfl", "__shfl_up", "__shfl_down", "__shfl_xor", "__ballot",
                               "__any", "__all"})) {
      edits.replace(token.text.substr(0, 1), "__warpgrade");
    }
  }
}

void accept_any_opencl_device(const Tokens& tokens, Edits& edits) {
  for (size_t i = 0; i < tokens.size(); ++i) {
    // As an argument it asks for a device. Elsewhere it is compared with a device's own type.
    if (is_one_of(tokens[i].text, {"CL_DEVICE_TYPE_GPU", "CL_DEVICE_TYPE_ACCELERATOR"}) &&
        is_one_of(tokens[i - 1].text, {"(", ","}) && is_one_of(tokens[i + 1].text, {",", ")"})) {
      edits.replace(tokens[i].text, "CL_DEVICE_TYPE_ALL");
    }
  }
}

std::optional<size_t> find_main(const Tokens& tokens) {
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i] == "{" && tokens.partner(i) < tokens.size() && tokens[i - 1] != "\"C\"") {
      i = tokens.partner(i);
    } else if (is_one_of(tokens[i].text, {"main", "_tmain"}) && !tokens[i].in_directive &&
               tokens[i - 1] != ":" && tokens[i + 1] == "(" &&
               is_one_of(tokens[tokens.partner(i + 1) + 1].text, {"{", "try"})) {
      return i;
    }
  }
  return std::nullopt;
}

}  // namespace warpgrade::source
