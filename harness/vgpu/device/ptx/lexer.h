#pragma once

#include <string_view>

#include "vgpu/device/ptx/syntax.h"

namespace warpgrade::vgpu::ptx {

struct Token {
  enum class Kind : uint8_t { end, word, directive, number, text, symbol };

  Kind kind = Kind::end;
  std::string_view text;  ///< a directive keeps its dot; a string loses its quotes
};

/// Splits PTX into tokens, one ahead of the parser. Every failure throws Unsupported.
class Lexer {
 public:
  explicit Lexer(std::string_view source) : source_(source) { advance(); }

  const Token& peek() const { return token_; }
  bool at(Token::Kind kind) const { return token_.kind == kind; }
  bool at(std::string_view text) const { return token_.text == text && !at(Token::Kind::text); }

  std::string_view next();
  bool accept(std::string_view text);
  void expect(std::string_view text);
  std::string_view expect(Token::Kind kind, std::string_view what);

  /// A literal, with any minus sign.
  Operand number();
  /// A whole number from 0 to `most`.
  uint64_t count(uint64_t most);

  /// Drops tokens up to the end of the line on which the last one was.
  void skip_line();
  void skip_past(std::string_view text);

  [[noreturn]] void fail(std::string_view problem) const;

 private:
  void advance();
  void skip_blanks();
  size_t word_end(size_t from, bool with_dots) const;
  size_t text_end(size_t from) const;

  std::string_view source_;
  size_t position_ = 0;
  Token token_;
  int line_ = 1;
  int previous_line_ = 1;
};

}  // namespace warpgrade::vgpu::ptx
