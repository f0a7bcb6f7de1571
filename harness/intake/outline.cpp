#include "intake/outline.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/text.h"
#include "source/tokens.h"

namespace warpgrade::intake {
namespace {

using Words = std::vector<std::string_view>;

bool is_word(std::string_view token) {
  return !token.empty() && (std::isalpha(static_cast<unsigned char>(token[0])) || token[0] == '_');
}

std::string_view without_quotes(std::string_view text) {
  return text.size() < 2 ? "" : text.substr(1, text.size() - 2);
}

/// How deep within `#if 0` the text is after the directive at `index`.
int disabled_depth(const source::Tokens& tokens, size_t index, int depth) {
  const std::string_view directive = tokens.directive(index);
  if (depth == 0) {
    return tokens.spell(index + 1, {"if", "0"}) && tokens.directive_end(index) == index + 3 ? 1 : 0;
  }
  if (directive.starts_with("if")) return depth + 1;
  return directive == "endif" || (depth == 1 && directive.starts_with("el")) ? depth - 1 : depth;
}

/// The tokens of the code itself. Includes and strings go to the outline instead.
Words code_of(const source::Tokens& tokens, Outline& outline) {
  Words code;
  int disabled = 0;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const source::Token& token = tokens[i];
    if (token.opens_directive) disabled = disabled_depth(tokens, i, disabled);
    if (disabled > 0) continue;
    if (token.kind == source::TokenKind::header_name) {
      std::ranges::replace(outline.includes.emplace_back(without_quotes(token.text)), '\\', '/');
    } else if (token.kind == source::TokenKind::literal) {
      outline.strings.emplace_back(without_quotes(token.text));
    } else if (!token.in_directive) {
      code.push_back(token.text);
    }
  }
  return code;
}

class Outliner {
 public:
  Outliner(Words tokens, Outline& outline) : tokens_(std::move(tokens)), outline_(outline) {}

  void run() {
    for (size_t i = 0; i < tokens_.size(); ++i) {
      const std::string_view token = tokens_[i];
      if (token == "{" || token == "}" || token == ";") {
        end_statement(i);
      } else if (is_word(token)) {
        see_word(i);
      } else if (token == "(" || token == "=") {
        in_declarator_ = false;
      } else if (token == "<" && at(i + 1) == "<" && at(i + 2) == "<") {
        outline_.uses_device = true;
      }
    }
  }

 private:
  /// Wraps around below zero, which also gives the empty token.
  std::string_view at(size_t i) const { return i < tokens_.size() ? tokens_[i] : ""; }

  void end_statement(size_t i) {
    if (tokens_[i] == "{") {
      const bool transparent =
          at(i - 1) == "extern" || at(i - 1) == "namespace" || at(i - 2) == "namespace";
      if (body_depth_ > 0 || !transparent) ++body_depth_;
    } else if (tokens_[i] == "}" && body_depth_ > 0) {
      --body_depth_;
    }
    is_extern_ = is_private_ = false;
    in_declarator_ = true;
  }

  void see_word(size_t i) {
    const std::string_view word = tokens_[i];
    if (word == "__global__" || word == "thrust" || word.starts_with("cudaMalloc") ||
        word.starts_with("clCreate") || word == "CommandQueue") {
      outline_.uses_device = true;
    }
    if (word == "extern") is_extern_ = true;
    if (word == "static" || word == "typedef" || word == "using") is_private_ = true;
    const std::string_view next = at(i + 1);
    if (next == "(") {
      see_function(i);
    } else if (in_declarator_ && (next == ";" || next == "=" || next == "[" || next == ",")) {
      see_variable(word);
    }
  }

  void see_variable(std::string_view word) {
    const std::string name(word);
    if (is_extern_) {
      outline_.declared.insert(name);
    } else if (body_depth_ == 0) {
      outline_.defined.insert(name);
      if (!is_private_) outline_.exports.push_back({name, name});
    }
  }

  void see_function(size_t i) {
    constexpr size_t kLongestParameterList = 400;
    size_t end = i + 2;
    int commas = 0;
    for (int depth = 1; depth > 0; ++end) {
      if (at(end).empty() || at(end) == ";" || end - i > kLongestParameterList) return;
      depth += static_cast<int>(at(end) == "(") - static_cast<int>(at(end) == ")");
      commas += static_cast<int>(at(end) == ",");
    }
    while (at(end) == "const" || at(end) == "noexcept" || at(end) == "try") ++end;

    const std::string name(tokens_[i]);
    const std::string_view before = at(i - 1);
    const bool after_type = (is_word(before) && before != "return" && before != "else") ||
                            before == "*" || before == "&" || before == ">" || before == ")";
    if (at(end) == "{" || (at(end) == "-" && at(end + 1) == ">" && before == "auto")) {
      outline_.defined.insert(name);
      if (body_depth_ > 0 || is_private_) return;
      const std::string_view owner = before == ":" ? at(i - 3) : "";
      outline_.exports.push_back({name, fmt::format("{}::{}/{}", owner, name, commas)});
    } else if (at(end) == ";" && after_type) {
      outline_.declared.insert(name);
    }
  }

  Words tokens_;
  Outline& outline_;
  int body_depth_ = 0;  ///< braces, apart from those of a namespace or `extern "C"`
  bool is_extern_ = false;
  bool is_private_ = false;
  bool in_declarator_ = true;  ///< before the statement's first '(' or '='
};

}  // namespace

Outline outline_of(std::string_view bytes) {
  const std::string decoded = to_utf8(bytes);
  const std::string text = fmt::format("{}\n", fmt::join(split_lines(decoded), "\n"));
  Outline outline;
  Outliner(code_of(source::Tokens(text), outline), outline).run();
  return outline;
}

}  // namespace warpgrade::intake
