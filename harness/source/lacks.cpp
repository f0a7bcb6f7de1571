#include "source/lacks.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

namespace warpgrade::source {
namespace {

bool is_code_word(const Token& token) {
  return token.kind == TokenKind::word && !token.in_directive;
}

/// The token after this one, or after all that it brackets.
size_t step_over(const Tokens& tokens, size_t i) {
  return (is_one_of(tokens[i].text, {"(", "[", "{"}) ? tokens.partner(i) : i) + 1;
}

/// One past the type that starts at `i`, such as `a::b<float, 2>`.
size_t end_of_type(const Tokens& tokens, size_t i) {
  for (++i;; i += 3) {
    for (int depth = 0; depth > 0 || tokens[i] == "<"; ++i) {
      if (i >= tokens.size() || tokens[i] == ";") return i;
      depth += static_cast<int>(tokens[i] == "<") - static_cast<int>(tokens[i] == ">");
    }
    if (!tokens.spell(i, {":", ":"})) return i;
  }
}

size_t after_pointer_marks(const Tokens& tokens, size_t i) {
  while (is_one_of(tokens[i].text, {"*", "&", "const", "__restrict__"})) ++i;
  return i;
}

/// The names that are declared with the word at `i` as their type. None if it is no type there.
std::vector<std::string_view> names_declared_with(const Tokens& tokens, size_t i) {
  if (tokens[i - 1] == "=" && tokens[i - 3] == "using") return {tokens[i - 2].text};
  std::vector<std::string_view> names;
  for (i = after_pointer_marks(tokens, end_of_type(tokens, i)); is_code_word(tokens[i]);) {
    names.push_back(tokens[i].text);
    while (i < tokens.size() && !is_one_of(tokens[i].text, {",", ";", ")", "{", "}"}))
      i = step_over(tokens, i);
    if (tokens[i] != ",") break;
    i = after_pointer_marks(tokens, i + 1);
    // Else it is the next parameter's type.
    if (!is_one_of(tokens[i + 1].text, {",", ";", "=", "["})) break;
  }
  return names;
}

void replace_type(const Tokens& tokens, size_t i, Edits& edits) {
  size_t first = i;
  while (tokens.spell(first - 2, {":", ":"}) && is_code_word(tokens[first - 3])) first -= 3;
  edits.replace(tokens.span(first, end_of_type(tokens, i) - 1), "__wg_lacked");
}

size_t body_of(const Tokens& tokens, const Function& function) {
  return function.has_body ? tokens.partner(function.last) : function.last;
}

/// Marks each function's tokens, from its body or else from its parameters.
std::vector<bool> within_functions(const Tokens& tokens, bool with_parameters) {
  std::vector<bool> within(tokens.size());
  for (const Function& function : functions_in(tokens)) {
    const size_t first = with_parameters ? function.parameters : body_of(tokens, function);
    for (size_t i = first; i < function.last; ++i) within[i] = true;
  }
  return within;
}

void add_dependants(Lacks& lacks, const Tokens& tokens) {
  const std::vector<bool> is_local = within_functions(tokens, true);
  std::string_view macro;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].opens_directive)
      macro = tokens.directive(i) == "define" ? tokens[i + 2].text : "";
    const auto lack = lacks.find(tokens[i].text);
    if (lack == lacks.end()) continue;
    if (tokens[i].in_directive) {
      if (!macro.empty()) lacks.emplace(macro, lack->second);
    } else if (!is_local[i]) {
      for (const std::string_view name : names_declared_with(tokens, i))
        lacks.emplace(name, lack->second);
    }
  }
}

/// A class of the program's own may be named like a library's, and has work to do.
void drop_own_classes(Lacks& lacks, const Tokens& tokens) {
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (is_one_of(tokens[i].text, {"struct", "class", "union", "enum"}) &&
        is_one_of(tokens[i + 2].text, {"{", ":"})) {
      lacks.erase(std::string(tokens[i + 1].text));
    }
  }
}

/// Walks one function's statements.
class StatementSetter {
 public:
  StatementSetter(const Tokens& tokens, bool on_device, Edits& edits)
      : tokens_(tokens), on_device_(on_device), edits_(edits) {}

  void run(const Function& function, Lacks lacks) {
    const size_t body = body_of(tokens_, function);
    for (size_t i = function.parameters; i < body; ++i) {
      if (const Lack* lack = lack_at(i, lacks)) add_declared(i, *lack, lacks);
    }
    block(body, lacks, 0);
  }

 private:
  static constexpr int kDeepestBlock = 200;

  const Lack* lack_at(size_t i, const Lacks& lacks) const {
    const auto lack = is_code_word(tokens_[i]) ? lacks.find(tokens_[i].text) : lacks.end();
    return lack == lacks.end() || (lack->second.only_on_device && !on_device_) ? nullptr
                                                                               : &lack->second;
  }

  /// The first token that needs something lacked. A name itself goes before what depends on one.
  std::optional<size_t> find_need(size_t first, size_t end, const Lacks& lacks) const {
    std::optional<size_t> found;
    for (size_t i = first; i < end; ++i) {
      const Lack* lack = lack_at(i, lacks);
      if (lack != nullptr && tokens_[i] == lack->name) return i;
      if (lack != nullptr && !found) found = i;
    }
    return found;
  }

  void add_declared(size_t type, const Lack& lack, Lacks& lacks) const {
    for (const std::string_view name : names_declared_with(tokens_, type))
      lacks.emplace(name, lack);
  }

  void block(size_t open, Lacks lacks, int depth) {
    const size_t close = tokens_.partner(open);
    for (size_t i = open + 1; i < close && depth < kDeepestBlock;) {
      if (tokens_[i].opens_directive) {
        i = tokens_.directive_end(i);
      } else if (tokens_[i] == "{") {
        block(i, lacks, depth + 1);
        i = step_over(tokens_, i);
      } else if (is_one_of(tokens_[i].text, {"if", "while", "for", "switch", "catch"})) {
        i = head(i, lacks);
      } else if (is_one_of(tokens_[i].text, {"else", "do", "try", ";"})) {
        ++i;
      } else if (tokens_[i] == "case" || (tokens_[i + 1] == ":" && tokens_[i + 2] != ":")) {
        i = after_label(i, close);
      } else {
        i = statement(i, close, lacks);
      }
    }
  }

  size_t after_label(size_t i, size_t close) const {
    for (; i < close; ++i) {
      if (tokens_[i] == ":" && tokens_[++i] != ":") break;
    }
    return i;
  }

  /// The bracketed part of an `if` or its like. Returns the token after it.
  size_t head(size_t keyword, Lacks& lacks) {
    const size_t open = keyword + (tokens_[keyword + 1] == "constexpr" ? 2 : 1);
    const size_t end = step_over(tokens_, open);
    if (tokens_[keyword] == "switch" && tokens_[end] == "{") {
      const size_t after = step_over(tokens_, end);
      for (size_t i = end; i < after && i < tokens_.size(); ++i) {
        const auto need =
            tokens_[i] == "case" ? find_need(i, after_label(i, after), lacks) : std::nullopt;
        if (!need) continue;
        replace(keyword, after, stop_for(*lack_at(*need, lacks)) + ";");
        return after;
      }
    }
    if (const auto need = find_need(open, end, lacks)) {
      const std::string stop = stop_for(*lack_at(*need, lacks));
      replace(open, end, fmt::format("({}{})", stop, tokens_[keyword] == "for" ? ";;" : ""));
    }
    return end;
  }

  /// A macro's call may need no semicolon, and may take a block.
  size_t end_of_statement(size_t first, size_t close) const {
    if (tokens_[first + 1] == "(") {
      const size_t next = step_over(tokens_, first + 1);
      if (is_code_word(tokens_[next]) || tokens_[next].opens_directive || tokens_[next] == "{")
        return next;
    }
    size_t i = first;
    while (i < close && tokens_[i] != ";") i = step_over(tokens_, i);
    return std::min(i + 1, close);
  }

  size_t statement(size_t first, size_t close, Lacks& lacks) {
    const size_t end = end_of_statement(first, close);
    const std::optional<size_t> need = find_need(first, end, lacks);
    if (!need) return end;
    const Lack lack = *lack_at(*need, lacks);
    if (only_declares(first, *need, end)) {
      if (tokens_[*need] == lack.name) replace_type(tokens_, *need, edits_);
      add_declared(*need, lack, lacks);
      return end;
    }
    // Without its semicolon, there is no telling how much an `if` or a loop before it governs.
    const bool is_governed = is_one_of(tokens_[first - 1].text, {")", "else", "do"});
    if (tokens_[end - 1] != ";" && is_governed) return end;
    replace(first, end, stop_for(lack) + ";");
    if (is_governed) return end;
    for (size_t i = first; i < end && !is_one_of(tokens_[i].text, {"=", "(", "{"}); ++i) {
      if (is_code_word(tokens_[i])) add_declared(i, lack, lacks);
    }
    return end;
  }

  /// Whether a statement only declares variables of the type at `type`, and gives them no value.
  bool only_declares(size_t first, size_t type, size_t end) const {
    for (size_t i = first; i < end; ++i) {
      const bool gives_value =
          tokens_[i] == "=" && !(is_one_of(tokens_[i + 1].text, {"0", "NULL", "nullptr"}) &&
                                 is_one_of(tokens_[i + 2].text, {",", ";"}));
      if (gives_value || is_one_of(tokens_[i].text, {"(", "{", "return", "throw"})) return false;
      if (i < type && !is_code_word(tokens_[i]) && tokens_[i] != ":") return false;
    }
    return !names_declared_with(tokens_, type).empty();
  }

  static std::string stop_for(const Lack& lack) {
    return fmt::format(R"(__wg_lack("{}", "{}"))", lack.name, lack.feature);
  }

  /// What has a directive in it stays, since only a part of it may be compiled.
  void replace(size_t first, size_t end, std::string text) {
    if (end > tokens_.size()) return;
    if (std::none_of(tokens_.begin() + first, tokens_.begin() + end,
                     [](const Token& token) { return token.in_directive; })) {
      edits_.replace(tokens_.span(first, end - 1), std::move(text));
    }
  }

  const Tokens& tokens_;
  bool on_device_;
  Edits& edits_;
};

/// In parameters, members, and variables outside functions.
void replace_outer_types(const Lacks& lacks, const Tokens& tokens, Edits& edits) {
  const std::vector<bool> is_in_body = within_functions(tokens, false);
  for (size_t i = 0; i < tokens.size(); ++i) {
    const auto lack = lacks.find(tokens[i].text);
    if (is_in_body[i] || tokens[i].in_directive || lack == lacks.end() ||
        tokens[i] != lack->second.name || lack->second.only_on_device) {
      continue;
    }
    const size_t next = after_pointer_marks(tokens, end_of_type(tokens, i));
    const bool is_unnamed = is_one_of(tokens[i - 1].text, {"(", ",", "<", "const"}) &&
                            is_one_of(tokens[next].text, {",", ")", ">"});
    if (is_unnamed || !names_declared_with(tokens, i).empty()) replace_type(tokens, i, edits);
  }
}

}  // namespace

Lacks with_dependants(Lacks lacks, const std::vector<const Tokens*>& files) {
  for (const Tokens* tokens : files) drop_own_classes(lacks, *tokens);
  for (size_t known = 0; known < lacks.size();) {
    known = lacks.size();
    for (const Tokens* tokens : files) add_dependants(lacks, *tokens);
  }
  return lacks;
}

void set_aside(const Lacks& lacks, const Tokens& tokens, const ExecutionSpaces& spaces,
               Edits& edits) {
  replace_outer_types(lacks, tokens, edits);
  const bool sides_differ =
      std::ranges::any_of(lacks, [](const auto& entry) { return entry.second.only_on_device; });
  for (const Function& function : functions_in(tokens)) {
    if (!function.has_body) continue;
    const bool on_device = sides_differ && spaces.is_in_device_code(tokens, function.last - 1);
    StatementSetter(tokens, on_device, edits).run(function, lacks);
  }
}

}  // namespace warpgrade::source
