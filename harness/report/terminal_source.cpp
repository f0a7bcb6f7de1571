#include "report/terminal_source.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/text.h"

namespace warpgrade::report::terminal {
namespace {

constexpr size_t kLongestLine = 160;
constexpr std::string_view kCutMark = " ...";

std::string shown(std::string_view source) {
  std::string text;
  for (const char c : printable(source)) {
    text.append(c == '\t' ? 4 - width_of(text) % 4 : 1, c == '\t' ? ' ' : c);
  }
  return text;
}

/// A line that the terminal wrapped would lose its place above its underline.
std::string_view cut_to_fit(const Page& page, std::string_view line) {
  constexpr size_t kNarrowestLine = 60;
  const size_t width = page.style().width;
  const size_t room = width == 0 ? kLongestLine : std::max(width, kNarrowestLine) - kGutter - 2;
  if (line.size() <= 4 * room && width_of(shown(line)) <= room) return line;
  size_t end = std::min(line.size() - 1, 4 * room);
  while (end > 0 && ((line[end] & 0xC0) == 0x80 ||
                     width_of(shown(line.substr(0, end))) + kCutMark.size() > room))
    --end;
  return line.substr(0, end);
}

/// The line, or its later part where the mark lies beyond the cut. The mark's column follows.
std::string part_with_mark(const Page& page, std::string_view line, Mark& mark) {
  constexpr size_t kBytesBeforeMark = 30;
  constexpr std::string_view kStartMark = "... ";
  const size_t column = std::max(mark.place.column, 0);
  const size_t kept = cut_to_fit(page, line).size();
  if (kept == line.size() || column <= std::max(kept, kBytesBeforeMark) ||
      column > line.size() + 1) {
    return std::string(line);
  }
  size_t begin = column - kBytesBeforeMark;
  while (begin > 0 && (line[begin] & 0xC0) == 0x80) --begin;
  mark.place.column = static_cast<int>(column - begin + kStartMark.size());
  return fmt::format("{}{}", kStartMark, line.substr(begin));
}

bool is_name_character(char c) { return std::isalnum(static_cast<unsigned char>(c)) || c == '_'; }

/// Past a name and the brackets after it, as in `tile[y][x]` or `atomicAdd(&bin, 1)`.
size_t end_of_expression(std::string_view line, size_t at) {
  while (at < line.size() && is_name_character(line[at])) ++at;
  for (int depth = 0; at < line.size(); ++at) {
    if (line[at] == '[' || line[at] == '(') {
      ++depth;
    } else if (depth == 0) {
      break;
    } else if (line[at] == ']' || line[at] == ')') {
      --depth;
    }
  }
  return at;
}

/// The bytes to underline. A column that points at an operator stands for its whole statement.
std::pair<size_t, size_t> marked_span(std::string_view line, const Mark& mark) {
  const size_t at = mark.place.column > 0 ? mark.place.column - 1 : std::string_view::npos;
  const size_t name = line.find_first_not_of('*', at);
  if (name != std::string_view::npos && is_name_character(line[name])) {
    return {at, end_of_expression(line, name)};
  }
  if (at <= line.size() && mark.exact) return {at, at};
  const std::string_view code = trim(line.substr(0, line.find("//")));
  if (code.empty()) return {0, 0};
  const size_t begin = code.data() - line.data();
  return {begin, begin + code.size()};
}

void show_underline(Page& page, std::string_view line, const Mark& mark) {
  const auto [begin, end] = marked_span(line, mark);
  const size_t left = width_of(shown(line.substr(0, begin)));
  const size_t length = std::max<size_t>(width_of(shown(line.substr(0, end))) - left, 1);
  show_gutter(page).put(std::string(left, ' ')).put(std::string(length, mark.stroke), mark.ink);
  const size_t width = page.style().width;
  if (width > 0 && kGutter + 3 + left + length + width_of(mark.label) > width) {
    if (mark.label.empty()) return (void)page.end_line();
    show_gutter(page.end_line()).put(std::string(left, ' '));
    page.flow(mark.label, kGutter + 2 + left, mark.ink);
  } else {
    page.put(" ").put(mark.label, mark.ink);
  }
  page.end_line();
}

}  // namespace

std::string describe_place(const Place& place) {
  if (place.line <= 0) return place.file;
  if (place.column <= 0) return fmt::format("{}:{}", place.file, place.line);
  return fmt::format("{}:{}:{}", place.file, place.line, place.column);
}

std::optional<std::string_view> source_line(const model::Submission& submission,
                                            const Place& place) {
  const auto source = std::ranges::find(submission.sources, place.file, &model::Source::path);
  if (source == submission.sources.end() || place.line <= 0) return std::nullopt;
  const std::vector<std::string_view> lines = split_lines(source->text);
  if (place.line > std::ssize(lines)) return std::nullopt;
  return lines[place.line - 1];
}

Page& show_gutter(Page& page) {
  return page.put(std::string(kGutter, ' ') + "|", Ink::blue).put(" ");
}

void show_line(Page& page, int number, std::string_view text) {
  const std::string_view kept = cut_to_fit(page, text);
  page.put(fmt::format("{:>{}} |", number, kGutter - 1), Ink::blue).put(" ").put(shown(kept));
  if (kept.size() < text.size()) page.put(kCutMark, Ink::dim);
  page.end_line();
}

void show_marks(Page& page, const model::Submission& submission, const std::string& file,
                std::vector<Mark> marks) {
  std::ranges::stable_sort(marks, {}, [&](const Mark& mark) {
    return std::tuple(mark.place.file != file, mark.place.file, mark.place.line);
  });
  Place last{file};
  std::string last_part;
  for (Mark mark : marks) {
    const std::optional<std::string_view> line = source_line(submission, mark.place);
    if (!line) continue;
    if (mark.place.file != last.file) {
      page.put(std::string(kGutter - 2, ' ') + "::: ", Ink::blue);
      page.put(describe_place(mark.place)).end_line();
    } else if (last.line > 0 && mark.place.line == last.line + 2) {
      show_line(page, last.line + 1, *source_line(submission, {last.file, last.line + 1}));
    } else if (last.line > 0 && mark.place.line > last.line + 2) {
      page.put(fmt::format("{:>{}}", "...", kGutter - 1), Ink::blue).end_line();
    }
    const std::string part = part_with_mark(page, *line, mark);
    if (mark.place.file != last.file || mark.place.line != last.line || part != last_part) {
      show_line(page, mark.place.line, part);
    }
    show_underline(page, cut_to_fit(page, part), mark);
    last_part = part;
    last = mark.place;
  }
}

}  // namespace warpgrade::report::terminal
