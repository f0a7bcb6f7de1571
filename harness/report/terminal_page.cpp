#include "report/terminal_page.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "base/text.h"

namespace warpgrade::report {

TerminalStyle terminal_style_for(int descriptor) {
  constexpr size_t kWidestProse = 110;
  if (::isatty(descriptor) == 0) return {};
  const char* no_colour = std::getenv("NO_COLOR");
  const char* terminal = std::getenv("TERM");
  winsize size{};
  ::ioctl(descriptor, TIOCGWINSZ, &size);
  return {.colour = (no_colour == nullptr || *no_colour == '\0') &&
                    (terminal == nullptr || std::string_view(terminal) != "dumb"),
          .width = std::min<size_t>(size.ws_col, kWidestProse)};
}

namespace terminal {
namespace {

/// In the order of Ink.
constexpr std::array<std::string_view, 8> kInkCodes{"",     "1",    "2",    "1;31",
                                                    "1;33", "1;32", "1;36", "1;34"};

std::string one_line(std::string_view text) {
  std::string line = printable(text);
  std::ranges::replace_if(line, [](char c) { return c == '\n' || c == '\t'; }, ' ');
  return line;
}

}  // namespace

size_t width_of(std::string_view text) {
  size_t width = 0;
  for (const unsigned char byte : text) {
    // These lead bytes start Chinese, Japanese and Korean letters and emoji, which are wide.
    const bool wide = (byte >= 0xE3 && byte <= 0xED) || byte == 0xF0;
    if ((byte & 0xC0) != 0x80) width += wide ? 2 : 1;
  }
  return width;
}

Page& Page::put(std::string_view text, Ink ink) {
  const std::string line = one_line(text);
  column_ += width_of(line);
  if (style_.colour && ink != Ink::plain && !line.empty()) {
    text_ += fmt::format("\x1b[{}m{}\x1b[0m", kInkCodes[static_cast<size_t>(ink)], line);
  } else {
    text_ += line;
  }
  return *this;
}

Page& Page::flow(std::string_view text, size_t indent, Ink ink) {
  constexpr size_t kNarrowestProse = 24;
  if (style_.width < indent + kNarrowestProse) return put(text, ink);
  const std::string prose = one_line(text);
  std::string line;
  bool first = true;
  for (const std::string_view word : split(prose, ' ')) {
    const size_t used = column_ + width_of(line);
    if (used > indent && used + 1 + width_of(word) > style_.width) {
      put(line, ink).end_line().put(std::string(indent, ' '));
      line.clear();
    } else if (!first) {
      line += ' ';
    }
    line += word;
    first = false;
  }
  return put(line, ink);
}

Page& Page::end_line() {
  text_.erase(text_.find_last_not_of(' ') + 1);
  text_ += '\n';
  column_ = 0;
  return *this;
}

Page& Page::gap() {
  if (column_ > 0) end_line();
  if (!text_.empty() && !text_.ends_with("\n\n")) end_line();
  return *this;
}

Page& Page::table(const std::vector<Row>& rows, size_t indent) {
  std::vector<size_t> widths;
  for (const Row& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], width_of(one_line(row[i].text)));
    }
  }
  for (const Row& row : rows) {
    put(std::string(indent, ' '));
    for (size_t i = 0; i < row.size(); ++i) {
      const Cell& cell = row[i];
      const std::string padding(widths[i] - width_of(one_line(cell.text)), ' ');
      if (cell.right) {
        put(padding).put(cell.text, cell.ink).put("  ");
      } else if (i + 1 == widths.size()) {
        flow(cell.text, column_, cell.ink);
      } else {
        put(cell.text, cell.ink).put(padding).put("  ");
      }
    }
    end_line();
  }
  return *this;
}

std::string format_seconds(double seconds) {
  if (seconds >= 0.9995) return fmt::format("{:.2f} s", seconds);
  if (seconds >= 0.9995e-3) return fmt::format("{:.3g} ms", seconds * 1e3);
  return fmt::format("{:.3g} us", seconds * 1e6);
}

std::string format_bytes(uint64_t bytes) {
  if (bytes < 10'000) return counted(bytes, "byte");
  if (bytes < 1 << 20) return fmt::format("{:.1f} KiB", bytes / 1024.0);
  if (bytes < 1 << 30) return fmt::format("{:.1f} MiB", bytes / (1024.0 * 1024));
  return fmt::format("{:.1f} GiB", bytes / (1024.0 * 1024 * 1024));
}

}  // namespace terminal
}  // namespace warpgrade::report
