#include <fmt/core.h>

#include "base/installation.h"
#include "cli/console.h"
#include "cli/help.h"
#include "cli/reference.h"

namespace warpgrade::cli {
namespace {

/// One line of roff that prints the text as it is.
std::string roff_line(std::string_view text) {
  std::string line = "\\&";
  for (const char letter : text) {
    if (letter == '-') {
      line += "\\-";
    } else if (letter == '\\') {
      line += "\\e";
    } else {
      line += letter == '\n' ? ' ' : letter;
    }
  }
  return line + '\n';
}

std::string roff_entry(std::string_view term, std::string_view meaning) {
  return ".TP\n.B\n" + roff_line(term) + roff_line(meaning);
}

std::string roff_command(const Command& command) {
  std::string text = ".SS\n" + roff_line(usage_of(command)) + roff_line(command.summary + ".");
  for (const Option& option : command.options) text += roff_entry(option.form, option.help);
  if (!command.examples.empty()) text += ".PP\nExamples:\n";
  for (const Example& example : command.examples) {
    text += roff_entry(example.command, example.meaning);
  }
  return text;
}

constexpr std::string_view kManualOpening = R"(.nh
.ad l
.SH NAME
grade \- grade CUDA lab work, with or without a GPU
.SH SYNOPSIS
.B grade
.I LAB
.RI [ PATH ...]
.RI [ OPTION ...]
.br
.B grade
.I COMMAND
.RI [ ARGUMENT ...]
.SH DESCRIPTION
Warpgrade builds a student's CUDA program, runs it in a sandbox on a real or a virtual GPU, names its
faults by source line, and scores it.
.I LAB
is a name, an alias or a path. Every command also takes
.B \-\-help
and
.BR \-\-verbose .
.SH COMMANDS
)";

struct ManualArguments {
  std::optional<std::string> table;

  Options options() {
    Choice choice{&table};
    for (const auto& entry : reference_tables()) choice.words.push_back(entry.first);
    return {
        {"--table NAME", choice, "Print one table of the reference in Markdown, such as kinds"}};
  }
};

int run_manual(const ManualArguments& arguments) {
  if (arguments.table) {
    print(reference_tables().at(*arguments.table)());
    return kExitPassed;
  }
  std::string page =
      fmt::format(".TH GRADE 1 \"\" \"Warpgrade {}\"\n{}", version(), kManualOpening);
  for (const Command& command : commands_in_reading_order()) page += roff_command(command);
  page += ".SH EXIT STATUS\n";
  for (size_t status = 0; status < kExitMeanings.size(); ++status) {
    page += roff_entry(std::to_string(status), kExitMeanings[status]);
  }
  page += ".SH ENVIRONMENT\n";
  for (const auto& [name, meaning] : kVariables) page += roff_entry(name, meaning);
  print(page + ".SH SEE ALSO\nThe pages in share/doc/warpgrade/docs of the installation.\n");
  return kExitPassed;
}

const Registration manual_registration(
    run_manual, {
                    .name = "manual",
                    .summary = "Print the man page",
                    .examples = {{"grade manual | man -l -", "Read it without installing it"}},
                });

}  // namespace
}  // namespace warpgrade::cli
