#include <fmt/format.h>

#include "base/text.h"
#include "cli/command.h"
#include "cli/console.h"
#include "lab/catalog.h"
#include "model/result.h"

namespace warpgrade::cli {
namespace {

using report::terminal::Ink;
using report::terminal::Page;
using report::terminal::Row;

struct ShowArguments {
  std::string lab;

  Options options() { return {{"LAB", &lab, "A lab's name, alias or path", Need::required}}; }
};

/// Markdown reads well as it is, so only its headings and code are marked.
void show_statement(Page& page, const lab::Lab& lab) {
  if (lab.statement.empty()) {
    page.put(lab.title, Ink::bold).end_line();
    return;
  }
  const std::string statement = to_utf8(read_file(lab.statement));
  bool in_code = false;
  for (const std::string_view line : split_lines(statement)) {
    if (line.starts_with("```")) {
      in_code = !in_code;
    } else if (in_code) {
      page.put("    ").put(line, Ink::cyan).end_line();
    } else {
      page.put(line, line.starts_with('#') ? Ink::bold : Ink::plain).end_line();
    }
  }
}

std::string describe_case(const lab::Case& test) {
  if (test.secret) return "a secret case";
  if (test.backend == lab::Backend::any) return test.about;
  const char* where = test.backend == lab::Backend::gpu ? "a real GPU" : "the virtual GPU";
  return fmt::format("{}{}(only on {})", test.about, test.about.empty() ? "" : " ", where);
}

void show_rubric(Page& page, const lab::Lab& lab) {
  std::vector<Row> rows;
  double total = 0;
  const auto add = [&](std::string name, double points, std::string about) {
    rows.push_back(
        {{std::move(name)}, {model::format_points(points), Ink::plain, true}, {std::move(about)}});
    total += points;
  };
  for (const lab::Case& test : lab.cases) add(test.name, test.points, describe_case(test));
  for (const lab::Rule& rule : lab.rules) add("rule: " + rule.name, rule.points, rule.about);
  for (const lab::SpeedTest& speed : lab.speed) {
    std::string about =
        speed.test.about + (speed.test.about.empty() ? "" : " ") + "(only on a real GPU";
    if (speed.points > 0)
      about += fmt::format("; full points at {:.0f}% of the baseline's speed", speed.full_at * 100);
    add("speed: " + speed.name, speed.points, about + ")");
  }
  for (const model::ManualItem& item : lab.manual)
    add("manual: " + item.name, item.points, item.about);
  rows.push_back({{"total", Ink::bold}, {model::format_points(total), Ink::bold, true}, {}});
  page.gap().put("Rubric", Ink::bold).end_line().table(rows);
}

void show_deadline(Page& page, const model::Deadline& deadline) {
  std::string text = "Due " + deadline.due;
  if (deadline.grace_seconds > 0)
    text += fmt::format(", with {:g} min of grace", deadline.grace_seconds / 60);
  if (deadline.per_day > 0) {
    text += fmt::format(". Each day begun after that takes {:g}% of the points, up to {:g}%",
                        100 * deadline.per_day, 100 * deadline.most);
  }
  page.gap().flow(text + '.', 0).end_line();
}

void show_costs(Page& page, const lab::Lab& lab) {
  page.gap().flow(
      "A test with the right output and an error, such as a race, keeps half its "
      "points, and none if kernels did not do the work.",
      0);
  page.end_line();
  std::vector<Row> rows;
  for (const auto& [kind, policy] : lab.findings) {
    std::vector<std::string> changes;
    if (policy.severity) {
      changes.emplace_back(*policy.severity == Severity::error ? "is an error" : "is a warning");
    }
    if (policy.cost) changes.push_back(fmt::format("costs {:.0f}% of a test", *policy.cost * 100));
    rows.push_back(
        {{std::string(name_of(kind))}, {fmt::format("{}", fmt::join(changes, " and "))}});
  }
  if (!rows.empty()) page.put("In this lab:").end_line().table(rows);
}

int run_show(const ShowArguments& arguments) {
  const lab::Lab lab = lab::find_lab(arguments.lab);
  Page page = output_page();
  show_statement(page, lab);
  show_rubric(page, lab);
  show_costs(page, lab);
  if (lab.deadline) show_deadline(page, *lab.deadline);
  print(page.text());
  return kExitPassed;
}

const Registration show_registration(
    run_show, {
                  .name = "show",
                  .summary = "Show a lab's statement and rubric",
                  .examples = {{"grade show lab7", "What to write, and what earns points"}},
              });

}  // namespace
}  // namespace warpgrade::cli
