#include "source/functions.h"

namespace warpgrade::source {
namespace {

/// Words whose brackets hold no parameters.
bool takes_other_brackets(std::string_view word) {
  return is_one_of(word, {"__launch_bounds__", "__maxnreg__", "__attribute__", "__declspec",
                          "__align__", "alignas", "decltype", "static_assert", "noexcept", "throw",
                          "requires", "void", "int", "float", "double", "char", "bool"});
}

class FunctionFinder {
 public:
  explicit FunctionFinder(const Tokens& tokens) : tokens_(tokens) {}

  std::vector<Function> run() && {
    for (size_t i = 0; i < tokens_.size();) i = step(i);
    return std::move(found_);
  }

 private:
  /// Returns the next token to look at.
  size_t step(size_t i) {
    const Token& token = tokens_[i];
    if (token.opens_directive) {
      return i == first_ ? start_statement(tokens_.directive_end(i)) : tokens_.directive_end(i);
    }
    if (token == "}" && !scopes_.empty()) scopes_.pop_back();
    if (token == ";" || token == "}") return start_statement(i + 1);
    if (is_one_of(token.text, {"public", "private", "protected"}) && tokens_[i + 1] == ":") {
      return start_statement(i + 2);
    }
    if (token == "template" && tokens_[i + 1] == "<") return specifiers_ = after_angles(i + 1);
    if (token == "template" && (i == first_ || tokens_[i - 1] == "extern"))
      return specifiers_ = i + 1;
    if (token == "extern" && tokens_[i + 1].kind == TokenKind::literal) return specifiers_ = i + 2;
    if (token == "=" || token == "typedef" || token == "enum") is_other_ = true;
    if (token == "{") return open_brace(i);
    if (token == "operator" && !is_other_) {
      size_t open = i + 2;
      while (open < tokens_.size() && tokens_[open] != "(") ++open;
      return read_function(i, open);
    }
    if (token != "(") return i + 1;
    const size_t name = tokens_[i - 1] == ">" ? before_angles(i - 1) : i - 1;
    const bool is_function = !is_other_ && tokens_[name].kind == TokenKind::word &&
                             name >= first_ && !takes_other_brackets(tokens_[name].text);
    return is_function ? read_function(name, i) : tokens_.partner(i) + 1;
  }

  size_t start_statement(size_t i) {
    is_other_ = false;
    return first_ = specifiers_ = i;
  }

  size_t after_angles(size_t open) const {
    int depth = 0;
    for (size_t i = open; i < tokens_.size(); ++i) {
      if (tokens_[i] == "(") i = tokens_.partner(i);
      if (tokens_[i] == "<") ++depth;
      if (tokens_[i] == ">" && --depth == 0) return i + 1;
    }
    return tokens_.size();
  }

  size_t before_angles(size_t close) const {
    int depth = 0;
    for (size_t i = close; i > first_; --i) {
      if (tokens_[i] == ">") ++depth;
      if (tokens_[i] == "<" && --depth == 0) return i - 1;
    }
    return close;
  }

  size_t open_brace(size_t brace) {
    size_t keyword = specifiers_;
    while (keyword < brace &&
           !is_one_of(tokens_[keyword].text, {"namespace", "struct", "class", "union"})) {
      ++keyword;
    }
    const bool is_linkage = brace == specifiers_ && brace > first_;
    const bool is_typedef = tokens_[first_] == "typedef" && tokens_[first_ + 1] != "enum";
    if (!is_linkage && (keyword == brace || (is_other_ && !is_typedef))) {
      return tokens_.partner(brace) + 1;
    }
    std::string name;
    for (size_t i = keyword + 1; i < brace; ++i) {
      if (tokens_[i + 1] == "(") {
        i = tokens_.partner(i + 1);
      } else if (tokens_.spell(i + 1, {":", ":"})) {
        name.append(tokens_[i].text).append("::");
        i += 2;
      } else {
        name.append(tokens_[i].text).append("::");
        break;
      }
    }
    scopes_.push_back(name);
    return start_statement(brace + 1);
  }

  std::string full_name(size_t name, size_t open) const {
    std::string own(tokens_[name].text);
    for (size_t i = name + 1; tokens_[name] == "operator" && i < open; ++i) own += tokens_[i].text;
    if (tokens_[name - 1] == "~") own.insert(0, tokens_[--name].text);
    while (name >= first_ + 3 && tokens_.spell(name - 2, {":", ":"})) {
      name = tokens_[name - 3] == ">" ? before_angles(name - 3) : name - 3;
      own.insert(0, std::string(tokens_[name].text) + "::");
    }
    std::string outer;
    for (const std::string& scope : scopes_) outer += scope;
    return outer + own;
  }

  size_t read_function(size_t name, size_t open) {
    size_t end = tokens_.partner(open) + 1;
    // Anything else shows that this was a macro's call, and no semicolon need follow that.
    if (!is_one_of(tokens_[end].text, {"{", ";", "=", ":", "-", "&", "const", "volatile", "try",
                                       "noexcept", "throw", "override", "final", "requires"})) {
      return tokens_[end] == "," ? end : start_statement(end);
    }
    bool in_initialisers = false;
    for (; end < tokens_.size() && tokens_[end] != ";"; ++end) {
      in_initialisers |= tokens_[end] == ":" && tokens_[end - 1] == ")";
      const bool is_initialiser = in_initialisers && !is_one_of(tokens_[end - 1].text, {")", "}"});
      if (tokens_[end] == "{" && !is_initialiser) break;
      if (tokens_[end] == "(" || tokens_[end] == "{") end = tokens_.partner(end);
    }
    const bool has_body = tokens_[end] == "{";
    const size_t last = has_body ? tokens_.partner(end) : end;
    if (last < tokens_.size()) {
      found_.push_back({full_name(name, open), first_, specifiers_, open, last, has_body});
    }
    return start_statement(last + 1);
  }

  const Tokens& tokens_;
  std::vector<Function> found_;
  std::vector<std::string> scopes_;  ///< each empty, or ending in "::"
  size_t first_ = 0;
  size_t specifiers_ = 0;
  bool is_other_ = false;  ///< the statement has shown that it declares no function
};

bool is_builtin_type_word(std::string_view word) {
  return is_one_of(word, {"int", "unsigned", "long", "short", "char", "float", "double", "bool"});
}

}  // namespace

std::vector<Function> functions_in(const Tokens& tokens) { return FunctionFinder(tokens).run(); }

bool is_named(std::string_view found, std::string_view wanted) {
  const auto ends_with_name = [](std::string_view whole, std::string_view part) {
    return whole == part || whole.ends_with("::" + std::string(part));
  };
  return ends_with_name(found, wanted) || (contains(found, "::") && ends_with_name(wanted, found));
}

std::string parameter_types(const Tokens& tokens, const Function& function) {
  const size_t close = tokens.partner(function.parameters);
  std::string types;
  bool has_type = false;
  for (size_t i = function.parameters + 1; i < close; ++i) {
    if (tokens[i] == "=") {
      while (i < close && tokens[i] != ",") i = (tokens[i] == "(" ? tokens.partner(i) : i) + 1;
      if (i >= close) break;
    }
    const std::string_view text = tokens[i].text;
    if (is_one_of(text, {"__restrict__", "__restrict", "struct"})) continue;
    const bool is_word = tokens[i].kind == TokenKind::word && text != "const";
    const bool is_name = is_word && has_type && !is_builtin_type_word(text) &&
                         tokens[i - 1] != ":" &&
                         is_one_of(tokens[i + 1].text, {",", ")", "=", "["});
    has_type = text != "," && (has_type || is_word);
    if (!is_name) types.append(types.empty() ? "" : " ").append(text);
  }
  return types == "void" ? "" : types;
}

}  // namespace warpgrade::source
