// Canvas's gradebook export: a column for each assignment, titled "TITLE (ID)". Its import takes
// every cell as the truth, an empty one too, and so would undo whatever was set after the export.
// Only the columns that name a student, the lab's column and the rows filled in go back.

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/text.h"
#include "gradebook/layout.h"
#include "intake/names.h"

namespace warpgrade::gradebook {
namespace {

struct Assignment {
  size_t column = 0;
  std::string header;
  std::string title;
  std::string id;
};

std::vector<Assignment> assignments_in(const Sheet& sheet, size_t header_row) {
  std::vector<Assignment> assignments;
  for (size_t column = 0; column < sheet.columns(header_row); ++column) {
    const std::string header = sheet.cell(header_row, column);
    const size_t open = header.rfind('(');
    if (open == std::string::npos || !header.ends_with(')')) continue;
    const std::string id = header.substr(open + 1, header.size() - open - 2);
    if (!id.empty() && id.find_first_not_of("0123456789") == std::string::npos) {
      assignments.push_back({column, header, header.substr(0, open), id});
    }
  }
  return assignments;
}

/// Whether some adjacent words spell the name: "Lab 7: Histogram" has "lab7", and "Lab 70" has not.
bool mentions(const std::string& title, const std::string& name) {
  const std::vector<std::string> words = intake::name_words(title);
  const std::string wanted = squashed(name);
  for (size_t first = 0; first < words.size(); ++first) {
    std::string run;
    for (size_t last = first; last < words.size(); ++last) {
      run += " " + words[last];
      if (squashed(run) == wanted) return true;
    }
  }
  return false;
}

size_t choose_assignment(const Sheet& sheet, size_t header_row, const ColumnChoice& choice) {
  const std::vector<Assignment> all = assignments_in(sheet, header_row);
  std::vector<Assignment> fitting = all;
  if (!choice.named.empty()) {
    if (const auto exact = column_titled(sheet, header_row, {choice.named})) return *exact;
    std::erase_if(fitting, [&](const Assignment& assignment) {
      return assignment.id != choice.named && squashed(assignment.title) != squashed(choice.named);
    });
  } else if (all.size() > 1) {
    std::erase_if(fitting, [&](const Assignment& assignment) {
      return std::ranges::none_of(choice.lab_names, [&](const std::string& name) {
        return mentions(assignment.title, name);
      });
    });
  }
  if (fitting.size() == 1) return fitting.front().column;
  if (all.empty()) {
    throw UsageError(sheet.origin() + " has no assignment: publish it in Canvas and export again");
  }
  std::string listed;
  for (const Assignment& assignment : all) listed += "\n  " + printable_line(assignment.header);
  throw UsageError(fmt::format("name one assignment of {} with --gradebook-column TITLE or ID:{}",
                               sheet.origin(), listed));
}

Layout read_canvas_rows(const Sheet& sheet, size_t header, const ColumnChoice& choice) {
  Layout layout{"Canvas", "gradebook", header, choose_assignment(sheet, header, choice)};
  std::map<std::string, std::optional<size_t>> columns;
  for (const char* title : {"Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID",
                            "Integration ID", "Root Account", "Section"}) {
    columns[title] = column_titled(sheet, header, {title});
    if (columns[title]) layout.kept_columns.push_back(*columns[title]);
  }
  layout.kept_columns.push_back(layout.grade_column);
  columns["Group"] = column_titled(sheet, header, {"Group", "Group name"});
  const auto under = [&](size_t row, const std::string& title) {
    return columns.at(title) ? sheet.cell(row, *columns.at(title)) : "";
  };
  std::string maximum;
  for (size_t row = header + 1; row < sheet.rows(); ++row) {
    Row student{.row = row, .name = under(row, "Student"), .number = under(row, "ID")};
    if (student.name.empty()) {
      student.name = trim(under(row, "LastName") + " " + under(row, "FirstName"));
    }
    const std::string grade = sheet.cell(row, layout.grade_column);
    // The row of maxima has no ID and stands above the students, whatever its language.
    const bool is_maximum =
        student.number.empty() && layout.students.empty() && parse_points(grade);
    if (is_maximum || squashed(student.name) == "pointspossible") {
      maximum = grade;
      // Under any other name, the import would take it for a student.
      if (student.name == "Points Possible") layout.kept_rows = {row};
    }
    if (student.number.empty()) continue;
    // A spreadsheet may have saved the ID as "101.0".
    const size_t last = student.number.find_last_not_of('0');
    if (last != std::string::npos && student.number[last] == '.') student.number.erase(last);
    student.keys = {under(row, "SIS User ID"), under(row, "SIS Login ID")};
    student.groups = {under(row, "Group")};
    if (to_lower(grade) == "ex") student.locked = "excused";
    layout.students.push_back(std::move(student));
  }
  for (Row& student : layout.students) student.maximum = maximum;
  return layout;
}

}  // namespace

std::optional<Layout> canvas_layout(const Sheet& sheet, const ColumnChoice& choice) {
  for (size_t row = 0; row < sheet.rows(); ++row) {
    if (column_titled(sheet, row, {"Student", "LastName"}) && column_titled(sheet, row, {"ID"})) {
      return read_canvas_rows(sheet, row, choice);
    }
  }
  return std::nullopt;
}

}  // namespace warpgrade::gradebook
