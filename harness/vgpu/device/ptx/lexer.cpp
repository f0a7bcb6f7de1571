#include "vgpu/device/ptx/lexer.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <optional>

#include "base/error.h"

namespace warpgrade::vgpu::ptx {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_word_character(char c) {
  const bool letter = (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
  return letter || is_digit(c) || c == '_' || c == '$' || c == '%' || (c & 0x80) != 0;
}

template <class T, class... Base>
std::optional<T> parse_whole(std::string_view text, Base... base) {
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value)
                                                                  : std::nullopt;
}

std::optional<Operand> parse_literal(std::string_view text) {
  const auto literal = [](Operand::Kind kind, std::optional<uint64_t> bits) {
    return bits ? std::optional(Operand{.kind = kind, .bits = *bits}) : std::nullopt;
  };
  const char prefix = text.size() > 2 && text[0] == '0' ? static_cast<char>(text[1] | 0x20) : ' ';
  if (prefix == 'f')
    return literal(Operand::Kind::single, parse_whole<uint64_t>(text.substr(2), 16));
  if (prefix == 'd') return literal(Operand::Kind::real, parse_whole<uint64_t>(text.substr(2), 16));
  if (prefix != 'x' && text.find_first_of(".eE") != std::string_view::npos) {
    const std::optional<double> value = parse_whole<double>(text);
    return value ? literal(Operand::Kind::real, std::bit_cast<uint64_t>(*value)) : std::nullopt;
  }
  if (text.back() == 'U') text.remove_suffix(1);
  const bool prefixed = prefix == 'x' || prefix == 'b';
  const int base = prefix == 'x' ? 16 : prefix == 'b' ? 2 : text.starts_with('0') ? 8 : 10;
  return literal(Operand::Kind::integer,
                 parse_whole<uint64_t>(text.substr(prefixed ? 2 : 0), base));
}

}  // namespace

std::string_view Lexer::next() {
  if (at(Token::Kind::end)) fail("the text ends too soon");
  const std::string_view text = token_.text;
  advance();
  return text;
}

bool Lexer::accept(std::string_view text) {
  if (!at(text)) return false;
  advance();
  return true;
}

void Lexer::expect(std::string_view text) {
  if (!accept(text)) fail(fmt::format("expected '{}'", text));
}

std::string_view Lexer::expect(Token::Kind kind, std::string_view what) {
  if (!at(kind)) fail(fmt::format("expected {}", what));
  return next();
}

Operand Lexer::number() {
  const bool negative = accept("-");
  std::optional<Operand> value =
      at(Token::Kind::number) ? parse_literal(token_.text) : std::nullopt;
  if (!value) fail("expected a number");
  advance();
  if (negative && value->kind == Operand::Kind::integer) value->bits = 0 - value->bits;
  if (negative && value->kind == Operand::Kind::single) value->bits ^= uint64_t{1} << 31;
  if (negative && value->kind == Operand::Kind::real) value->bits ^= uint64_t{1} << 63;
  return *value;
}

uint64_t Lexer::count(uint64_t most) {
  const Operand value = number();
  if (value.kind != Operand::Kind::integer || value.bits > most) {
    fail(fmt::format("expected a whole number up to {}", most));
  }
  return value.bits;
}

void Lexer::skip_line() {
  const int line = previous_line_;
  while (!at(Token::Kind::end) && line_ == line) advance();
}

void Lexer::skip_past(std::string_view text) {
  while (!accept(text)) next();
}

void Lexer::fail(std::string_view problem) const {
  throw Unsupported(
      fmt::format("PTX line {}, at '{}': {}", line_, token_.text.substr(0, 60), problem));
}

void Lexer::advance() {
  previous_line_ = line_;
  skip_blanks();
  const size_t begin = position_;
  if (begin == source_.size()) {
    token_ = {};
    return;
  }
  const char first = source_[begin];
  if (first == '"') {
    position_ = text_end(begin + 1) + 1;
    token_ = {Token::Kind::text, source_.substr(begin + 1, position_ - begin - 2)};
    return;
  }
  Token::Kind kind = Token::Kind::symbol;
  position_ = begin + 1;
  if (first == '.' || is_word_character(first)) {
    kind = first == '.'      ? Token::Kind::directive
           : is_digit(first) ? Token::Kind::number
                             : Token::Kind::word;
    position_ = word_end(begin + 1, kind != Token::Kind::directive);
  }
  // The sign of an exponent, as in 1.5e-3.
  const std::string_view text = source_.substr(begin, position_ - begin);
  if (kind == Token::Kind::number && (text.back() | 0x20) == 'e' && position_ < source_.size() &&
      text.find_first_of("xXfFdD") == std::string_view::npos &&
      (source_[position_] == '-' || source_[position_] == '+')) {
    position_ = word_end(position_ + 1, false);
  }
  token_ = {kind, source_.substr(begin, position_ - begin)};
}

void Lexer::skip_blanks() {
  while (position_ < source_.size()) {
    const std::string_view rest = source_.substr(position_);
    size_t length = 1;
    if (rest.starts_with("//")) {
      length = std::min(rest.find('\n'), rest.size());
    } else if (rest.starts_with("/*")) {
      length = std::min(rest.find("*/", 2), rest.size() - 2) + 2;
      line_ += static_cast<int>(std::count(rest.begin(), rest.begin() + length, '\n'));
    } else if (rest[0] == '\n') {
      ++line_;
    } else if (rest[0] != ' ' && rest[0] != '\t' && rest[0] != '\r') {
      return;
    }
    position_ += length;
  }
}

size_t Lexer::word_end(size_t from, bool with_dots) const {
  while (from < source_.size()) {
    if (is_word_character(source_[from]) || (with_dots && source_[from] == '.')) {
      ++from;
    } else if (source_.substr(from).starts_with("::")) {
      from += 2;
    } else {
      break;
    }
  }
  return from;
}

size_t Lexer::text_end(size_t from) const {
  while (from < source_.size() && source_[from] != '"') from += source_[from] == '\\' ? 2 : 1;
  if (from >= source_.size()) fail("a string never ends");
  return from;
}

}  // namespace warpgrade::vgpu::ptx
