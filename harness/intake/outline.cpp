#include "intake/outline.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/text.h"
#include "source/mend.h"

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
  bool has_computed_include = false;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const source::Token& token = tokens[i];
    if (token.opens_directive) disabled = disabled_depth(tokens, i, disabled);
    if (disabled > 0) continue;
    has_computed_include |= token.opens_directive && tokens.directive(i) == "include" &&
                            tokens[i + 2].kind == source::TokenKind::word;
    if (token.kind == source::TokenKind::header_name) {
      std::ranges::replace(outline.includes.emplace_back(without_quotes(token.text)), '\\', '/');
    } else if (token.kind == source::TokenKind::literal) {
      outline.strings.emplace_back(without_quotes(token.text));
    } else if (!token.in_directive) {
      code.push_back(token.text);
    }
  }
  // A macro names the file, so any string may be its name.
  if (has_computed_include) {
    outline.includes.insert(outline.includes.end(), outline.strings.begin(), outline.strings.end());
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

  /// The name that ends at `last`, with the qualifiers that are written before it.
  std::string qualified_name(size_t last, size_t earliest = 0) const {
    if (last < earliest) return {};
    std::string name(at(last));
    for (; at(last - 1) == ":" && at(last - 2) == ":" && is_word(at(last - 3)); last -= 3) {
      name.insert(0, std::string(at(last - 3)) + "::");
    }
    return name;
  }

  std::string within_spaces(const std::string& name) const {
    std::string outer;
    for (const std::string& space : spaces_) outer += space.empty() ? "" : space + "::";
    return outer + name;
  }

  Symbol symbol_at(size_t i, std::string_view kind = "") const {
    std::string space = within_spaces("");
    if (!space.empty()) space.resize(space.size() - 2);
    const bool is_qualified = at(i - 1) == ":";
    return {std::string(at(i)), is_qualified ? "" : space.substr(space.rfind(':') + 1),
            within_spaces(qualified_name(i)).append(kind)};
  }

  void end_statement(size_t i) {
    if (tokens_[i] == "{") {
      size_t keyword = i - 1;
      while (at(keyword) == ":" || (is_word(at(keyword)) && at(keyword) != "namespace")) --keyword;
      if (body_depth_ == 0 && at(keyword) == "namespace") {
        spaces_.push_back(qualified_name(i - 1, keyword + 1));
      } else if (body_depth_ == 0 && at(i - 1) == "extern") {
        spaces_.emplace_back();
      } else {
        ++body_depth_;
      }
    } else if (tokens_[i] == "}" && body_depth_ > 0) {
      --body_depth_;
    } else if (tokens_[i] == "}" && !spaces_.empty()) {
      spaces_.pop_back();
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
      see_variable(i);
    }
  }

  void see_variable(size_t i) {
    if (is_extern_) {
      outline_.declared.push_back(symbol_at(i));
    } else if (body_depth_ == 0) {
      outline_.defined.push_back(symbol_at(i));
      if (!is_private_) outline_.exports.push_back(symbol_at(i));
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

    const std::string_view before = at(i - 1);
    const bool after_type = (is_word(before) && before != "return" && before != "else") ||
                            before == "*" || before == "&" || before == ">" || before == ")";
    if (at(end) == "{" || (at(end) == "-" && at(end + 1) == ">" && before == "auto")) {
      outline_.functions.insert(within_spaces(qualified_name(i)));
      outline_.defined.push_back(symbol_at(i, fmt::format("/{}", commas)));
      if (body_depth_ == 0 && !is_private_) outline_.exports.push_back(outline_.defined.back());
    } else if (at(end) == ";" && after_type) {
      outline_.declared.push_back(symbol_at(i));
    }
  }

  Words tokens_;
  Outline& outline_;
  std::vector<std::string> spaces_;  ///< empty for `extern "C"`, and for one with no name
  int body_depth_ = 0;               ///< braces, apart from those of a namespace or `extern "C"`
  bool is_extern_ = false;
  bool is_private_ = false;
  bool in_declarator_ = true;  ///< before the statement's first '(' or '='
};

}  // namespace

Outline outline_of(std::string_view bytes) {
  const std::string text = source::plain_source(bytes);
  Outline outline;
  Outliner(code_of(source::Tokens(text), outline), outline).run();
  return outline;
}

}  // namespace warpgrade::intake
