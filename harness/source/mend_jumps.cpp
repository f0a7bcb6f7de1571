// A `goto Error;` may not pass a declaration with an initialiser, though Visual C++ lets it. The
// statements between the first such goto and its label are put in braces, so the jump leaves their
// scope. Variables that are used after the label are declared before the braces instead.

#include <map>
#include <set>

#include "source/mend.h"

namespace warpgrade::source {
namespace {

/// Mending costs a pass over the function for each label.
constexpr int kMostLabels = 200;

/// The last token of the statement that starts at `first`.
size_t end_of_statement(const Tokens& tokens, size_t first) {
  if (tokens[first].opens_directive) return tokens.directive_end(first) - 1;
  for (size_t i = first; i < tokens.size(); ++i) {
    const bool opens_block =
        tokens[i] == "{" && (i == first || is_one_of(tokens[i - 1].text, {")", "else"}));
    const bool may_end = tokens[i] == ";" || opens_block;
    if (is_one_of(tokens[i].text, {"(", "[", "{"})) i = tokens.partner(i);
    if (may_end && !is_one_of(tokens[i + 1].text, {"else", "catch", ";"})) return i;
  }
  return tokens.size();
}

class JumpMender {
 public:
  JumpMender(const Tokens& tokens, Edits& edits, size_t block, size_t label)
      : tokens_(tokens), edits_(edits), label_(label) {
    for (size_t i = label; i < tokens.partner(block); ++i) used_later_.insert(tokens[i].text);
  }

  /// `first` starts the first statement after the one that holds the goto.
  void enclose(size_t first) {
    std::string hoisted;
    for (size_t start = first; start < label_;) {
      const size_t last = end_of_statement(tokens_, start);
      if (tokens_[last] == ";") hoisted += hoist(start, last);
      start = last + 1;
    }
    edits_.insert_after(tokens_[first - 1], hoisted + "{");
    edits_.insert_before(tokens_[label_], "}");
  }

 private:
  std::string spelling(size_t first, size_t end) const {
    std::string text;
    for (size_t i = first; i < end; ++i) {
      text.append(tokens_[i].text).append(tokens_[i] == ":" ? "" : " ");
    }
    return text;
  }

  /// Turns `T *a = x, b;` into `a = x, (void)0;`, and returns `T *a, b;`.
  std::string hoist(size_t first, size_t last) {
    if (tokens_[first].kind != TokenKind::word ||
        is_one_of(tokens_[first].text, {"return", "goto", "delete", "throw", "do", "using"})) {
      return {};
    }
    std::string declaration;
    std::vector<std::pair<size_t, size_t>> declarators;  // each one's first token and its name
    bool needed = false;
    for (size_t start = first; start < last;) {
      size_t end = start;
      while (tokens_[end].kind == TokenKind::word || is_one_of(tokens_[end].text, {"*", ":"}))
        ++end;
      const bool has_type = start > first || (end > start + 1 && tokens_[end - 2] != ":");
      if (end == start || !has_type || !is_one_of(tokens_[end].text, {"=", ",", ";"})) return {};
      declaration += spelling(start, end) + ",";
      declarators.emplace_back(start, end - 1);
      needed = needed || used_later_.contains(tokens_[end - 1].text);
      while (end < last && tokens_[end] != ",") {
        end = (is_one_of(tokens_[end].text, {"(", "[", "{"}) ? tokens_.partner(end) : end) + 1;
      }
      start = end + 1;
    }
    if (!needed) return {};
    for (const auto& [start, name] : declarators) {
      edits_.replace(tokens_.span(start, name),
                     std::string(tokens_[name + 1] == "=" ? tokens_[name].text : "(void)0"));
    }
    declaration.back() = ';';
    return declaration;
  }

  const Tokens& tokens_;
  Edits& edits_;
  size_t label_;
  std::set<std::string_view> used_later_;
};

}  // namespace

void mend_jumps(const Tokens& tokens, Edits& edits) {
  std::vector<size_t> blocks;
  std::map<std::string_view, size_t> first_gotos;
  int labels = 0;
  // A goto inside a macro leaves no trace in the function, which is then enclosed from its start.
  std::set<std::string_view> macro_targets;
  for (size_t i = 0; i < tokens.size() && labels < kMostLabels; ++i) {
    if (tokens[i].in_directive) {
      if (tokens[i] == "goto") macro_targets.insert(tokens[i + 1].text);
    } else if (tokens[i] == "{") {
      blocks.push_back(i);
    } else if (tokens[i] == "}" && !blocks.empty()) {
      blocks.pop_back();
    } else if (tokens[i] == "goto") {
      first_gotos.emplace(tokens[i + 1].text, i);
    } else if (!blocks.empty() && tokens[i + 1] == ":" &&
               is_one_of(tokens[i - 1].text, {";", "}"})) {
      const auto jump = first_gotos.extract(tokens[i].text);
      const bool from_macro = macro_targets.contains(tokens[i].text);
      if (!jump && !from_macro) continue;
      size_t first = blocks.back() + 1;
      while (!from_macro && first <= jump.mapped()) first = end_of_statement(tokens, first) + 1;
      if (first < i) JumpMender(tokens, edits, blocks.back(), i).enclose(first);
      ++labels;
    }
  }
}

}  // namespace warpgrade::source
