#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "report/terminal.h"

namespace warpgrade::report::terminal {

enum class Ink { plain, bold, dim, red, yellow, green, cyan, blue };

struct Cell {
  std::string text;
  Ink ink = Ink::plain;
  bool right = false;  ///< aligned to the right
};
using Row = std::vector<Cell>;

/// Builds terminal text. Everything that it is given is made printable, so its own colours are the
/// only escapes that can come out.
class Page {
 public:
  explicit Page(const TerminalStyle& style) : style_(style) {}

  /// Continues the current line. Line breaks and tabs in `text` become blanks.
  Page& put(std::string_view text, Ink ink = Ink::plain);
  /// Like `put`, but breaks between words, and starts each further line at column `indent`.
  Page& flow(std::string_view text, size_t indent, Ink ink = Ink::plain);
  Page& end_line();
  /// Makes sure that one empty line comes next, unless the page is empty.
  Page& gap();
  /// Aligned columns. The last cell of a row may be prose, and is wrapped.
  Page& table(const std::vector<Row>& rows, size_t indent = 2);

  const TerminalStyle& style() const { return style_; }
  const std::string& text() const { return text_; }

 private:
  TerminalStyle style_;
  std::string text_;
  size_t column_ = 0;
};

/// Columns that printable text takes.
size_t width_of(std::string_view text);

/// "1.25 ms".
std::string format_seconds(double seconds);
/// "512 bytes", "1.5 MiB".
std::string format_bytes(uint64_t bytes);

}  // namespace warpgrade::report::terminal
