#include "vgpu/compiler/ir/text.h"

#include <algorithm>
#include <charconv>

namespace warpgrade::vgpu::ir {

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  for (; !text.empty(); text = after(text, "\n")) lines.push_back(before(text, "\n"));
  return lines;
}

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

std::string_view after(std::string_view text, std::string_view marker) {
  const size_t at = text.find(marker);
  return at == std::string_view::npos ? std::string_view() : text.substr(at + marker.size());
}

std::string_view before(std::string_view text, std::string_view marker) {
  return text.substr(0, text.find(marker));
}

std::string_view last_word(std::string_view text) { return text.substr(text.rfind(' ') + 1); }

size_t leading_number(std::string_view text) {
  size_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

std::vector<std::string_view> split_operands(std::string_view text) {
  std::vector<std::string_view> operands;
  size_t begin = 0;
  size_t at = 0;
  bool quoted = false;
  for (int depth = 0; at < text.size(); ++at) {
    if (text[at] == '"') quoted = !quoted;
    if (quoted) continue;
    if (contains("([{<", text.substr(at, 1))) ++depth;
    if (contains(")]}>", text.substr(at, 1)) && --depth < 0) break;
    if (depth != 0 || text[at] != ',') continue;
    operands.push_back(text.substr(begin, at - begin));
    begin = std::min(at + 2, text.size());
  }
  operands.push_back(text.substr(begin, std::max(at, begin) - begin));
  return operands;
}

Line::Line(std::string_view whole) : text(whole) {
  std::string_view rest = whole.starts_with("  ") ? whole.substr(2) : std::string_view();
  if (rest.starts_with('%')) {
    result = before(rest, " = ");
    rest = after(rest, " = ");
  }
  opcode = before(rest, " ");
  operands = after(rest, " ");
}

std::string_view Line::location() const {
  constexpr std::string_view kMarker = ", !dbg !";
  const size_t begin = text.rfind(kMarker);
  if (begin == std::string_view::npos) return {};
  return text.substr(begin, text.find_first_not_of("0123456789", begin + kMarker.size()) - begin);
}

}  // namespace warpgrade::vgpu::ir
