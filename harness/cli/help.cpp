#include "cli/help.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "report/terminal_page.h"

namespace warpgrade::cli {
namespace {

using report::terminal::Ink;
using report::terminal::Page;
using report::terminal::Row;

void show_section(Page& page, std::string_view title, const std::vector<Row>& rows) {
  if (!rows.empty()) page.gap().put(title, Ink::bold).end_line().table(rows);
}

void show_commands(Page& page) {
  const std::vector<Command> sorted = commands_in_reading_order();
  std::vector<Row> rows;
  rows.reserve(sorted.size());
  for (const Command& command : sorted) {
    rows.push_back({{usage_of(command), Ink::cyan}, {command.summary}});
  }
  show_section(page, "Commands", rows);
}

}  // namespace

std::string usage_of(const Command& command) {
  std::string usage = command.name.empty() ? "grade" : "grade " + command.name;
  for (const Option& option : command.options) {
    if (option.need == Need::required) {
      usage += " " + option.form;
    } else if (option.is_positional() || option.takes_the_rest()) {
      usage += fmt::format(" [{}]", option.form);
    }
  }
  return usage;
}

std::vector<Command> commands_in_reading_order() {
  const std::vector<std::string> order{"",        "run",    "list",   "show",   "start",
                                       "explain", "doctor", "report", "merge",  "term",
                                       "new",     "import", "verify", "handout"};
  std::vector<Command> sorted = commands();
  std::ranges::stable_sort(sorted, {}, [&](const Command& command) {
    return std::ranges::find(order, command.name) - order.begin();
  });
  return sorted;
}

std::string help_for(const Command& command, const report::TerminalStyle& style) {
  Page page(style);
  if (command.name.empty()) {
    page.put("Warpgrade grades CUDA lab work, with or without a GPU.").end_line();
    show_commands(page);
  } else {
    page.flow(command.summary + ".", 0).gap();
    page.put("Usage:", Ink::bold).put(" ").put(usage_of(command), Ink::cyan).end_line();
  }
  std::map<std::string, std::vector<Row>> sections;
  std::vector<std::string> headings;
  CommonArguments common;
  for (const Option& option : command.options + common.options()) {
    if (!sections.contains(option.heading)) headings.push_back(option.heading);
    sections[option.heading].push_back({{option.form, Ink::cyan}, {option.help}});
  }
  for (const std::string& heading : headings) show_section(page, heading, sections[heading]);
  if (!command.examples.empty()) page.gap().put("Examples", Ink::bold).end_line();
  for (const Example& example : command.examples) {
    page.put("  ").put(example.command, Ink::cyan).end_line();
    page.put("      ").flow(example.meaning, 6).end_line();
  }
  if (command.name.empty()) {
    std::vector<Row> statuses;
    statuses.reserve(kExitMeanings.size());
    for (const std::string_view meaning : kExitMeanings) {
      statuses.push_back({{std::to_string(statuses.size())}, {std::string(meaning)}});
    }
    show_section(page, "Exit status", statuses);
    page.gap().put("Each command has its own --help.").end_line();
  }
  return page.text();
}

}  // namespace warpgrade::cli
