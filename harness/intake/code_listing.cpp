#include "intake/code_listing.h"

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "base/text.h"
#include "intake/names.h"
#include "source/tokens.h"

namespace warpgrade::intake {
namespace {

std::string without_typography(std::string_view typed) {
  std::string text = plain_form(typed);
  for (const auto& [fancy, plain] :
       std::initializer_list<std::pair<std::string_view, std::string_view>>{{"\u201C", "\""},
                                                                            {"\u201D", "\""},
                                                                            {"\u201E", "\""},
                                                                            {"\u00AB", "\""},
                                                                            {"\u00BB", "\""},
                                                                            {"\u2018", "'"},
                                                                            {"\u2019", "'"},
                                                                            {"\u2013)", "--)"},
                                                                            {"\u2013;", "--;"},
                                                                            {"\u2192", "->"},
                                                                            {"\u2013", "-"},
                                                                            {"\u2212", "-"},
                                                                            {"\u2010", "-"},
                                                                            {"\u2014", "--"},
                                                                            {"\u200B", ""},
                                                                            {"\u00AD", ""}}) {
    for (size_t at = 0; (at = text.find(fancy, at)) != std::string::npos;)
      text.replace(at, fancy.size(), plain);
  }
  return text;
}

/// The line without its comments and the contents of its literals.
std::string bare_code(std::string_view line, bool& in_comment) {
  std::string code;
  char quote = 0;
  for (size_t i = 0; i < line.size(); ++i) {
    const std::string_view rest = line.substr(i);
    if (in_comment ? rest.starts_with("*/") : quote == 0 && rest.starts_with("/*")) {
      in_comment = !in_comment;
      ++i;
    } else if (in_comment) {
      continue;
    } else if (quote != 0) {
      if (line[i] == quote) quote = 0;
      if (line[i] == '\\') ++i;
    } else if (rest.starts_with("//")) {
      break;
    } else {
      if (line[i] == '"' || line[i] == '\'') quote = line[i];
      code += line[i];
    }
  }
  return std::string(trim(code));
}

/// Takes `number` from the start of the line, with any point or colon after it.
bool take_line_number(std::string_view& line, long number) {
  const std::string digits = std::to_string(number);
  const size_t start = line.find_first_not_of(" \t0");
  if (start == line.npos ||
      line.substr(start, line.find_first_not_of("0123456789", start) - start) != digits)
    return false;
  line.remove_prefix(start + digits.size());
  if (line.starts_with('.') || line.starts_with(':')) line.remove_prefix(1);
  return true;
}

/// Typed before each line, or in a table's first column, where each is a line to itself. The first
/// #include shows whether there are any.
void remove_line_numbers(std::vector<std::string_view>& lines) {
  const auto anchor = std::ranges::find_if(
      lines, [](std::string_view line) { return source::contains(line, "#include"); });
  if (anchor == lines.end()) return;
  const auto number_in = [](std::string_view line) {
    return std::atol(std::string(trim(line).substr(0, 6)).c_str());
  };
  auto first = anchor;
  if (number_in(*anchor) == 0) {
    if (anchor == lines.begin() || anchor + 1 == lines.end()) return;
    if (number_in(*--first) + 1 != number_in(anchor[1])) return;
  }
  const long number = number_in(*first);
  if (number <= 0) return;
  long next = number;
  for (auto line = first; line != lines.end(); ++line)
    next += take_line_number(*line, next) ? 1 : 0;
  next = number - 1;
  for (auto line = first; line != lines.begin() && next > 0;)
    next -= take_line_number(*--line, next) ? 1 : 0;
}

/// As where a listing runs on to the next page. No code is written so.
bool is_caption(std::string_view code) {
  return !code.empty() && (code.front() & 0x80) != 0 && code.find_first_of(";{}(),=") == code.npos;
}

bool starts_declaration(std::string_view code) {
  const std::string_view word = code.substr(0, code.find_first_of(" \t<(*&"));
  return word.starts_with("__") ||
         source::is_one_of(
             word, {"bool",   "char",     "class",   "const",    "constexpr", "double",    "enum",
                    "extern", "float",    "inline",  "int",      "long",      "namespace", "static",
                    "struct", "template", "typedef", "unsigned", "using",     "void"});
}

/// After main, a report goes on to quote single statements and the program's output. A stray brace
/// stays, so that a program whose main ends early is not mended into another.
bool is_quotation(std::string_view code, std::string_view next_line) {
  if (code.empty() || code.starts_with('#') || code.starts_with('}') || starts_declaration(code))
    return false;
  const bool opens_body =
      code.ends_with('{') || code.ends_with(',') || trim(next_line).starts_with('{');
  const std::string_view head = code.substr(0, code.find('('));
  const bool has_type_and_name = head.size() < code.size() && split_words(head).size() > 1;
  return !has_type_and_name || !(opens_body || code.ends_with('}'));
}

/// Whether a line between definitions starts another.
bool starts_code(std::string_view code, std::string_view next_line) {
  if (code.empty() || code.starts_with('#')) return true;
  if (std::ranges::any_of(code, [](unsigned char c) { return c >= 0x80; }) || code.ends_with('.') ||
      code.ends_with(':')) {
    return false;
  }
  return starts_declaration(code) || code.ends_with(';') || code.ends_with('{') ||
         code.ends_with('}') || trim(next_line).starts_with('{') ||
         (code.ends_with(',') && code.find('(') != code.npos);
}

/// The first #include, or the directives and comments that stand directly above it.
size_t start_of_listing(const std::vector<std::string_view>& lines) {
  size_t first = 0;
  while (first < lines.size() && !trim(lines[first]).starts_with("#include")) ++first;
  if (first == lines.size()) return 0;
  bool in_comment = false;
  for (size_t above = first; above-- > 0;) {
    const std::string_view line = trim(lines[above]);
    const bool is_code = line.empty() || line.starts_with('#') || line.starts_with("//");
    if (!in_comment && !is_code && !line.ends_with("*/")) break;
    in_comment = (in_comment || !is_code) && line.find("/*") == std::string_view::npos;
    if (!in_comment) first = above;
  }
  return first;
}

}  // namespace

bool shows_code(std::string_view text) {
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"__global__", "__kernel", "#include", "cudaMalloc",
                                              "threadIdx"},
      [&](std::string_view sign) { return text.find(sign) != std::string_view::npos; });
}

std::string listing_within(std::string_view text) {
  const std::string plain = without_typography(text);
  std::vector<std::string_view> lines = split_lines(plain);
  remove_line_numbers(lines);
  const size_t first = start_of_listing(lines);
  std::string listing;
  size_t end = 0;
  long depth = 0;
  bool in_comment = false;
  bool unfinished = false;
  bool after_main = false;
  for (size_t i = first; i < lines.size(); ++i) {
    bool comment_after = in_comment;
    const std::string code = bare_code(lines[i], comment_after);
    const bool within = depth > 0 || in_comment || unfinished;
    const std::string_view next = i + 1 < lines.size() ? lines[i + 1] : "";
    if (within ? is_caption(code) && comment_after == in_comment
               : !starts_code(code, next) || (after_main && is_quotation(code, next))) {
      continue;
    }
    after_main |=
        !within && (source::contains(code, " main(") || source::contains(code, " main ("));
    if (listing.empty() && trim(lines[i]).empty()) continue;
    listing.append(lines[i]) += '\n';
    in_comment = comment_after;
    if (code.empty()) continue;
    const bool in_macro = code.starts_with('#') || (i > 0 && trim(lines[i - 1]).ends_with('\\'));
    depth += std::ranges::count(code, '{') - std::ranges::count(code, '}');
    unfinished = in_macro ? code.ends_with('\\') : !code.ends_with(';') && !code.ends_with('}');
    if (code.find('}') != std::string::npos || depth > 0 || code.starts_with("#endif"))
      end = listing.size();
  }
  return listing.substr(0, end);
}

}  // namespace warpgrade::intake
