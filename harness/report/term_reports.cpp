#include "report/term_reports.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "report/page_template.h"
#include "report/spreadsheet.h"
#include "report/terminal_page.h"

namespace warpgrade::report {
namespace {

std::string term_notes(const model::Term& term, const model::TermStudent& student) {
  std::vector<std::string> notes;
  if (!student.doubt.empty()) notes.push_back(student.doubt);
  for (size_t lab = 0; lab < term.labs.size(); ++lab) {
    const auto add = [&](std::string_view note) {
      notes.push_back(fmt::format("{}: {}", term.labs[lab].name, note));
    };
    const std::optional<model::TermGrade>& grade = student.grades[lab];
    if (!grade) {
      add("no submission");
      continue;
    }
    if (grade->status != model::Status::graded) add(model::name_of(grade->status));
    if (grade->days_late > 0) add(counted(grade->days_late, "day") + " late");
    if (grade->adjusted) add("adjusted");
  }
  return fmt::format("{}", fmt::join(notes, "; "));
}

std::string points_or(const std::optional<model::TermGrade>& grade, const char* otherwise) {
  return grade && grade->status == model::Status::graded ? model::format_points(grade->score)
                                                         : otherwise;
}

}  // namespace

std::string term_csv(const model::Term& term) {
  std::vector<std::vector<std::string>> rows{{"id", "name", "email", "student_id"}};
  for (const model::TermLab& lab : term.labs) rows[0].push_back(text_cell(lab.name));
  rows[0].insert(rows[0].end(), {"status", "percent", "notes"});
  for (const model::TermStudent& student : term.students) {
    std::vector<std::string>& row = rows.emplace_back();
    row = {text_cell(student.id), text_cell(student.person.name), text_cell(student.person.email),
           text_cell(student.person.number)};
    for (const auto& grade : student.grades) row.push_back(points_or(grade, ""));
    row.insert(
        row.end(),
        {std::string(model::name_of(student.status)),
         student.status == model::Status::graded ? model::format_points(student.percent) : "",
         text_cell(term_notes(term, student))});
  }
  return spreadsheet(rows);
}

std::string term_page(const model::Term& term) {
  using Json = nlohmann::ordered_json;
  Json json{{"labs", Json::array()}, {"students", Json::array()}};
  for (const model::TermLab& lab : term.labs) {
    json["labs"].push_back(
        {{"name", lab.name}, {"title", lab.title}, {"weight", lab.weight}, {"page", lab.page}});
  }
  for (const model::TermStudent& student : term.students) {
    Json grades = Json::array();
    for (const auto& grade : student.grades) {
      Json& cell = grades.emplace_back();
      if (!grade) continue;
      cell = {{"id", grade->id},          {"status", model::name_of(grade->status)},
              {"score", grade->score},    {"max_score", grade->max_score},
              {"late", grade->days_late}, {"adjusted", grade->adjusted}};
    }
    json["students"].push_back({{"id", student.id},
                                {"status", model::name_of(student.status)},
                                {"score", student.percent},
                                {"max_score", 100},
                                {"doubt", student.doubt},
                                {"grades", std::move(grades)}});
  }
  return fill_page(data_block("term", std::move(json)), {"dom.js", "class_charts.js", "term.js"});
}

std::string terminal_term_report(const model::Term& term, const TerminalStyle& style) {
  using terminal::Ink;
  std::vector<terminal::Row> rows{{{"Student", Ink::bold}}, {{"weight", Ink::dim}}};
  for (const model::TermLab& lab : term.labs) {
    rows[0].push_back({lab.name, Ink::bold, true});
    rows[1].push_back({model::format_points(100 * lab.weight) + '%', Ink::dim, true});
  }
  rows[0].insert(rows[0].end(), {{"Total", Ink::bold, true}, {}});
  rows[1].resize(rows[0].size());
  for (const model::TermStudent& student : term.students) {
    terminal::Row& row = rows.emplace_back(terminal::Row{{printable_line(student.id, 30)}});
    for (const auto& grade : student.grades)
      row.push_back({points_or(grade, "-"), Ink::plain, true});
    row.push_back(
        student.status == model::Status::graded
            ? terminal::Cell{model::format_points(student.percent) + '%', Ink::plain, true}
            : terminal::Cell{"pending", Ink::yellow, true});
    row.push_back({term_notes(term, student), Ink::dim});
  }
  return terminal::Page(style).table(rows).text();
}

}  // namespace warpgrade::report
