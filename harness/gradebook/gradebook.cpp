#include "gradebook/gradebook.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "formats/csv.h"
#include "gradebook/match.h"

namespace warpgrade::gradebook {
namespace {

void check_maximum(const Sheet& sheet, const Row& student) {
  const std::string& text = student.maximum;
  const bool is_number = parse_points(text).value_or(-1) >= 0;
  const bool may_be_thousands = text.size() == 5 && text.find_first_of(".,") == 1;
  if (is_number && !may_be_thousands) return;
  throw UsageError(fmt::format(
      "{}:{}: the maximum grade '{}' {}", sheet.origin(), sheet.line_of(student.row), text,
      is_number ? "may be in thousands: write it with two decimals" : "is not a number"));
}

std::optional<Gradebook> first_reading(std::string_view bytes, const std::string& origin,
                                       const ColumnChoice& choice) {
  for (Sheet& sheet : Sheet::readings(bytes, origin)) {
    std::optional<Layout> layout = canvas_layout(sheet, choice);
    if (!layout) layout = moodle_layout(sheet, choice);
    if (layout) return Gradebook{std::move(sheet), std::move(*layout)};
  }
  return std::nullopt;
}

/// PHP does not double a quote that follows a backslash, as in a student's printf("\"").
std::string with_php_quotes_doubled(std::string_view bytes) {
  std::string text;
  for (const char c : bytes) text.append(c == '"' && text.ends_with('\\') ? 2 : 1, c);
  return text;
}

bool has_whole_rows(const Gradebook& book) {
  const size_t header = book.layout.header_row;
  return book.sheet.damage_below(header).empty() &&
         std::ranges::all_of(book.layout.students, [&](const Row& student) {
           return book.sheet.columns(student.row) >= book.sheet.columns(header);
         });
}

std::string address_of(const Row& student) {
  const auto found = std::ranges::find_if(
      student.keys, [](const std::string& key) { return key.find('@') != std::string::npos; });
  return found == student.keys.end() ? "" : *found;
}

}  // namespace

Gradebook Gradebook::read(std::string_view bytes, const std::string& origin,
                          const ColumnChoice& choice) {
  std::optional<Gradebook> book = first_reading(bytes, origin, choice);
  if (!book) {
    throw UsageError(fmt::format(
        "{} is neither a Moodle grading worksheet (with an Identifier column) nor a Canvas "
        "gradebook (with Student and ID columns)",
        origin));
  }
  if (book->layout.platform == "Moodle" && !has_whole_rows(*book)) {
    std::optional<Gradebook> other = first_reading(with_php_quotes_doubled(bytes), origin, choice);
    if (other && has_whole_rows(*other)) book = std::move(other);
  }
  const std::string damage = book->sheet.damage_below(book->layout.header_row);
  if (!damage.empty()) throw UsageError(damage);
  if (!std::ranges::all_of(book->layout.students, &std::string::empty, &Row::maximum)) {
    for (const Row& student : book->layout.students) check_maximum(book->sheet, student);
  }
  book->marked = bytes.starts_with(formats::kUtf8Mark);
  book->line_end = bytes.substr(0, bytes.find('\n')).ends_with('\r') ? "\r\n" : "\n";
  return std::move(*book);
}

void Gradebook::describe(model::Result& result) const {
  const auto matches = match_students(result.submissions, layout);
  for (size_t i = 0; i < matches.size(); ++i) {
    std::optional<model::HandIn>& hand_in = result.submissions[i].hand_in;
    if (!hand_in) hand_in.emplace();
    hand_in->gradebook = layout.platform;
    hand_in->members.clear();
    hand_in->extended_to.clear();
    for (const size_t index : matches[i]) {
      const Row& student = layout.students[index];
      hand_in->members.push_back({student.name, address_of(student), student.number});
      hand_in->may_be_in_group = !student.groups.empty();
      const std::string& name = result.submissions[i].name;
      if (!name.empty() && std::ranges::count(student.groups, squashed(name), squashed) > 0)
        hand_in->group = name;
      if (!student.extended_to.empty()) hand_in->extended_to = student.extended_to;
      if (student.handed_in.empty()) continue;
      hand_in->time = student.handed_in;
      hand_in->time_from = "the worksheet";
    }
  }
}

}  // namespace warpgrade::gradebook
