#pragma once

// C, C++ and CUDA source as tokens, before preprocessing, and edits that keep every line's number.
//
// clang's own lexer would slow every verdict. Starting clang to dump one file's tokens takes about
// a twentieth of a second, as does loading its library, and a submission's files are read several
// times. That library's interface also differs between the versions of clang that are supported.

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace warpgrade::source {

enum class TokenKind : uint8_t { end, word, number, literal, header_name, punctuation };

struct Token {
  std::string_view text;  ///< punctuation is always one character, so `<<` is two tokens
  int line = 0;
  TokenKind kind = TokenKind::end;
  bool in_directive = false;
  bool opens_directive = false;  ///< the '#'

  bool operator==(std::string_view other) const { return text == other; }
};

/// Comments are left out. Any text is accepted: a literal that is not closed ends with its line.
class Tokens {
 public:
  /// `source` has LF line ends, and must outlive this object.
  explicit Tokens(std::string_view source);

  std::string_view source() const { return source_; }
  size_t size() const { return tokens_.size(); }
  auto begin() const { return tokens_.begin(); }
  auto end() const { return tokens_.end(); }

  /// Before the first token and after the last is an empty one, so callers can look around freely.
  const Token& operator[](size_t index) const;

  /// Whether these tokens come next, starting with the one at `index`.
  bool spell(size_t index, std::initializer_list<std::string_view> texts) const;

  /// The bracket that pairs with the (, [, {, ), ] or } at `index`, or size() if none does.
  size_t partner(size_t index) const { return index < size() ? partners_[index] : size(); }

  /// The name of the directive that opens at `index`, such as "include". Else empty.
  std::string_view directive(size_t index) const;

  /// One past the last token of the directive that opens at `index`.
  size_t directive_end(size_t index) const;

  /// The source from the start of one token to the end of another.
  std::string_view span(size_t first, size_t last) const;

 private:
  void pair_brackets();

  std::string_view source_;
  std::vector<Token> tokens_;
  std::vector<uint32_t> partners_;
};

/// Replacements in one source, gathered in any order. One that overlaps an earlier one is dropped.
class Edits {
 public:
  explicit Edits(std::string_view source) : source_(source) {}

  /// `part` lies within the source. Line ends inside it are kept, after `text`.
  void replace(std::string_view part, std::string text);
  void insert_before(const Token& token, std::string text);
  void insert_after(const Token& token, std::string text);

  bool empty() const { return edits_.empty(); }
  std::string applied() const;

  /// Where a column of the edited text was, on the line of `token`. Columns start at 1.
  int column_in_source(const Token& token, int column) const;

 private:
  struct Edit {
    size_t offset;
    size_t length;
    std::string text;
  };

  /// Those that count, in order.
  std::vector<Edit> sorted() const;

  std::string_view source_;
  std::vector<Edit> edits_;
};

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words);
bool contains(std::string_view text, std::string_view part);

}  // namespace warpgrade::source
