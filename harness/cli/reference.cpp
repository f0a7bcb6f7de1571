// The manual's reference tables, from the tables that the code itself uses.

#include "cli/reference.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "cli/help.h"
#include "lab/run_mode.h"
#include "model/counters.h"
#include "model/finding.h"

namespace warpgrade::cli {
namespace {

std::string command_table() {
  std::string table = "| Command | Does |\n|---|---|\n";
  for (const Command& command : commands_in_reading_order()) {
    table += fmt::format("| `{}` | {} |\n", usage_of(command), command.summary);
  }
  return table;
}

/// An option that several commands share has one row.
std::string option_table() {
  std::vector<std::pair<Option, std::string>> rows;
  for (const Command& command : commands_in_reading_order()) {
    for (const Option& option : command.options) {
      if (option.is_positional() || option.takes_the_rest()) continue;
      const std::string user = command.name.empty() ? "LAB" : command.name;
      const auto same = std::ranges::find_if(rows, [&](const auto& row) {
        return row.first.form == option.form && row.first.help == option.help;
      });
      if (same == rows.end()) {
        rows.emplace_back(option, user);
      } else {
        same->second += ", " + user;
      }
    }
  }
  std::string table = "| Option | Of | Does |\n|---|---|---|\n";
  for (const auto& [option, users] : rows) {
    table += fmt::format("| `{}` | {} | {} |\n", option.form, users, option.help);
  }
  return table;
}

std::string variable_table() {
  std::string table = "| Variable | Sets |\n|---|---|\n";
  for (const auto& [name, meaning] : kVariables)
    table += fmt::format("| `{}` | {} |\n", name, meaning);
  return table;
}

std::string kind_table() {
  std::string table = "| Kind | Means | Usually | An error costs |\n|---|---|---|---|\n";
  for (const KindRow& kind : kKinds) {
    table += fmt::format("| `{}` | {} | {} | {:.0f}% |\n", kind.name, kind.help,
                         kind.severity == Severity::error ? "error" : "warning", kind.cost * 100);
  }
  return table;
}

std::string counter_table() {
  std::string table = "| Counter | Counts |\n|---|---|\n";
  const auto add = [&](const auto& fields) {
    for (const auto& field : fields)
      table += fmt::format("| `{}` | {} |\n", field.name, field.help);
  };
  add(kCounterFields);
  add(kTransferFields);
  return table;
}

/// A line of labs/lab.schema.json.
std::string schema_enum(std::span<const std::string_view> words) {
  return fmt::format("\"enum\": [\"{}\"]\n", fmt::join(words, "\", \""));
}

std::string schema_kinds() { return schema_enum(kKindNames); }
std::string schema_run_modes() { return schema_enum(lab::kRunWords); }
std::string schema_costly_kinds() {
  std::vector<std::string_view> names(kKindNames.begin(), kKindNames.end());
  std::erase(names, name_of(Kind::unsupported));
  return schema_enum(names);
}

}  // namespace

const std::map<std::string, std::string (*)()>& reference_tables() {
  static const std::map<std::string, std::string (*)()> tables{
      {"commands", command_table},
      {"options", option_table},
      {"variables", variable_table},
      {"kinds", kind_table},
      {"counters", counter_table},
      {"schema-kinds", schema_kinds},
      {"schema-costly-kinds", schema_costly_kinds},
      {"schema-run-modes", schema_run_modes}};
  return tables;
}

}  // namespace warpgrade::cli
