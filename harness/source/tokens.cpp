#include "source/tokens.h"

#include <algorithm>
#include <array>
#include <cstdlib>

namespace warpgrade::source {
namespace {

bool is_decimal_digit(char c) { return c >= '0' && c <= '9'; }

bool is_word_character(char c) {
  return is_decimal_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' ||
         c == '$' || static_cast<unsigned char>(c) >= 0x80;
}

class Lexer {
 public:
  explicit Lexer(std::string_view source) : source_(source) {}

  std::vector<Token> tokens() && {
    while (position_ < source_.size()) {
      if (!skip_space_or_comment()) read_token();
    }
    return std::move(tokens_);
  }

 private:
  char at(size_t index) const { return index < source_.size() ? source_[index] : '\n'; }

  /// clang takes U+00A0 for a blank, and code that is pasted from a web page is full of them.
  bool is_wide_blank(size_t index) const { return at(index) == '\xC2' && at(index + 1) == '\xA0'; }
  bool is_in_word(size_t index) const {
    return is_word_character(at(index)) && !is_wide_blank(index);
  }

  void move_to(size_t end) {
    end = std::min(end, source_.size());
    line_ += std::count(source_.begin() + position_, source_.begin() + end, '\n');
    position_ = end;
  }

  /// Where the next line starts if a backslash at `index` joins it to this one, else 0.
  size_t after_splice(size_t index) const {
    if (at(index) != '\\') return 0;
    const size_t next = source_.find_first_not_of(" \t", index + 1);
    return next != std::string_view::npos && source_[next] == '\n' ? next + 1 : 0;
  }

  size_t end_of(std::string_view closer, size_t from) const {
    const size_t found = source_.find(closer, from);
    return found == std::string_view::npos ? source_.size() : found + closer.size();
  }

  bool skip_space_or_comment() {
    const char c = at(position_);
    size_t end = position_;
    if (c == '\n') {
      if (in_directive_) follow_line_directive();
      line_is_empty_ = true;
      in_directive_ = false;
      ++end;
    } else if (c == ' ' || c == '\t' || c == '\f' || c == '\v') {
      ++end;
    } else if (is_wide_blank(end)) {
      end += 2;
    } else if (c == '/' && at(end + 1) == '*') {
      end = end_of("*/", end + 2);
    } else if (c == '/' && at(end + 1) == '/') {
      while (at(end) != '\n') end = std::max(end + 1, after_splice(end));
    } else {
      end = std::max(end, after_splice(end));
    }
    const bool skipped = end > position_;
    move_to(end);
    return skipped;
  }

  /// At the end of a directive's line. Lines are numbered as the compiler will number them.
  void follow_line_directive() {
    auto hash = tokens_.end() - 1;
    while (!hash->opens_directive) --hash;
    if (tokens_.end() - hash > 2 && hash[1] == "line" && hash[2].kind == TokenKind::number) {
      line_ = std::atoi(std::string(hash[2].text.substr(0, 8)).c_str()) - 1;
    }
  }

  size_t end_of_literal(size_t start) const {
    size_t end = start + 1;
    while (at(end) != source_[start] && at(end) != '\n') end += at(end) == '\\' ? 2 : 1;
    return at(end) == '\n' ? end : end + 1;
  }

  size_t end_of_raw_literal(size_t quote) const {
    constexpr size_t kLongestDelimiter = 16;
    const size_t length = source_.substr(quote + 1, kLongestDelimiter + 1).find('(');
    if (length == std::string_view::npos) return end_of_literal(quote);
    std::string closer = ")";
    closer.append(source_.substr(quote + 1, length)).push_back('"');
    return end_of(closer, quote + length + 2);
  }

  size_t end_of_number() const {
    size_t end = position_;
    while (is_in_word(end) || at(end) == '.' ||
           (at(end) == '\'' && is_word_character(at(end + 1)))) {
      ++end;
    }
    return end;
  }

  /// A header's name has no escapes: its backslashes are Windows' separators.
  size_t end_of_header_name() const {
    const char closer = at(position_) == '<' ? '>' : '"';
    size_t end = position_ + 1;
    while (at(end) != closer && at(end) != '\n') ++end;
    return at(end) == closer ? end + 1 : 0;
  }

  bool follows_include() const {
    const size_t count = tokens_.size();
    return in_directive_ && count >= 2 && tokens_[count - 2].opens_directive &&
           tokens_.back() == "include";
  }

  std::pair<TokenKind, size_t> classify() const {
    const char c = at(position_);
    if ((c == '<' || c == '"') && follows_include()) {
      if (const size_t end = end_of_header_name()) return {TokenKind::header_name, end};
    }
    if (c == '"' || c == '\'') return {TokenKind::literal, end_of_literal(position_)};
    if (is_decimal_digit(c)) return {TokenKind::number, end_of_number()};
    if (!is_word_character(c)) return {TokenKind::punctuation, position_ + 1};
    size_t end = position_;
    while (is_in_word(end)) ++end;
    const std::string_view word = source_.substr(position_, end - position_);
    if (at(end) == '"' && is_one_of(word, {"R", "LR", "uR", "UR", "u8R"})) {
      return {TokenKind::literal, end_of_raw_literal(end)};
    }
    return {TokenKind::word, end};
  }

  void read_token() {
    const auto [kind, end] = classify();
    const bool opens_directive = line_is_empty_ && at(position_) == '#';
    in_directive_ = in_directive_ || opens_directive;
    line_is_empty_ = false;
    tokens_.push_back(
        {source_.substr(position_, end - position_), line_, kind, in_directive_, opens_directive});
    move_to(end);
  }

  std::string_view source_;
  std::vector<Token> tokens_;
  size_t position_ = 0;
  int line_ = 1;
  bool line_is_empty_ = true;
  bool in_directive_ = false;
};

}  // namespace

Tokens::Tokens(std::string_view source) : source_(source), tokens_(Lexer(source).tokens()) {
  pair_brackets();
}

// Each kind of bracket is paired apart, so that a stray one spoils only its own kind.
void Tokens::pair_brackets() {
  constexpr std::string_view kBrackets = "()[]{}";
  partners_.assign(size(), size());
  std::array<std::vector<uint32_t>, 3> open;
  for (uint32_t index = 0; index < size(); ++index) {
    if (tokens_[index].kind != TokenKind::punctuation) continue;
    const size_t bracket = kBrackets.find(tokens_[index].text[0]);
    if (bracket == std::string_view::npos) continue;
    std::vector<uint32_t>& stack = open[bracket / 2];
    if (bracket % 2 == 0) {
      stack.push_back(index);
    } else if (!stack.empty()) {
      partners_[index] = stack.back();
      partners_[stack.back()] = index;
      stack.pop_back();
    }
  }
}

const Token& Tokens::operator[](size_t index) const {
  static const Token none;
  return index < size() ? tokens_[index] : none;
}

bool Tokens::spell(size_t index, std::initializer_list<std::string_view> texts) const {
  return std::ranges::all_of(texts,
                             [&](std::string_view text) { return (*this)[index++] == text; });
}

std::string_view Tokens::directive(size_t index) const {
  const bool named = (*this)[index].opens_directive && (*this)[index + 1].in_directive;
  return named ? tokens_[index + 1].text : std::string_view();
}

size_t Tokens::directive_end(size_t index) const {
  do {
    ++index;
  } while ((*this)[index].in_directive && !(*this)[index].opens_directive);
  return index;
}

std::string_view Tokens::span(size_t first, size_t last) const {
  return {tokens_[first].text.begin(), tokens_[last].text.end()};
}

void Edits::replace(std::string_view part, std::string text) {
  for (size_t i = 0; i < part.size(); ++i) {
    // A line that went on, as in a macro, must still go on.
    if (part[i] == '\n') text += i > 0 && part[i - 1] == '\\' ? "\\\n" : "\n";
  }
  edits_.push_back(
      {static_cast<size_t>(part.data() - source_.data()), part.size(), std::move(text)});
}

void Edits::insert_before(const Token& token, std::string text) {
  replace(token.text.substr(0, 0), std::move(text));
}

void Edits::insert_after(const Token& token, std::string text) {
  replace(token.text.substr(token.text.size()), std::move(text));
}

std::vector<Edits::Edit> Edits::sorted() const {
  std::vector<Edit> edits = edits_;
  std::ranges::stable_sort(
      edits, {}, [](const Edit& edit) { return std::pair(edit.offset, edit.length > 0); });
  std::vector<Edit> kept;
  for (Edit& edit : edits) {
    if (kept.empty() || edit.offset >= kept.back().offset + kept.back().length) {
      kept.push_back(std::move(edit));
    }
  }
  return kept;
}

std::string Edits::applied() const {
  std::string result;
  size_t copied = 0;
  for (const Edit& edit : sorted()) {
    result.append(source_.substr(copied, edit.offset - copied)).append(edit.text);
    copied = edit.offset + edit.length;
  }
  return result.append(source_.substr(copied));
}

int Edits::column_in_source(const Token& token, int column) const {
  const size_t line_start = source_.rfind('\n', token.text.data() - source_.data()) + 1;
  size_t offset = line_start + column - 1;
  for (const Edit& edit : sorted()) {
    if (edit.offset < line_start) continue;
    if (offset < edit.offset + edit.text.size()) {
      offset = std::min(offset, edit.offset);
      break;
    }
    offset = offset - edit.text.size() + edit.length;
  }
  return static_cast<int>(offset - line_start + 1);
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

}  // namespace warpgrade::source
