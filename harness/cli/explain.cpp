// Each kind has a page in explanations/. Its example is a diff: lines with '-' belong to the wrong
// program, and lines with '+' to the fixed one.

#include <fmt/core.h>

#include "base/error.h"
#include "base/installation.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/console.h"
#include "model/finding.h"

namespace warpgrade::cli {
namespace {

using report::terminal::Ink;
using report::terminal::Page;

struct ExplainArguments {
  std::optional<std::string> kind;
  std::optional<std::string> program;

  Options options() {
    return {{"KIND", &kind, "A kind of finding; with none, they are listed"},
            {"--program WHICH", Choice{&program, {"wrong", "fixed"}},
             "Print only the example, wrong or fixed, so that you can run it"}};
  }
};

std::vector<std::string_view> example_in(std::string_view markdown) {
  std::vector<std::string_view> example;
  bool inside = false;
  for (const std::string_view line : split_lines(markdown)) {
    if (line.starts_with("```")) {
      inside = !inside;
    } else if (inside) {
      example.push_back(line.empty() ? " " : line);
    }
  }
  return example;
}

/// `mark` is '-' for the wrong program, and '+' for the fixed one.
std::string example_program(std::string_view markdown, char mark) {
  std::string program;
  for (const std::string_view line : example_in(markdown)) {
    if (line[0] == ' ' || line[0] == mark) program.append(line.substr(1)).append("\n");
  }
  return program;
}

void show_wrong_program(Page& page, std::string_view markdown) {
  for (const std::string_view line : example_in(markdown)) {
    if (line[0] == '+') continue;
    page.put(line == " " ? "" : "    ")
        .put(line.substr(1), line[0] == '-' ? Ink::red : Ink::plain)
        .end_line();
  }
}

/// The changed lines, each with the lines beside it.
void show_changes(Page& page, std::string_view markdown) {
  const std::vector<std::string_view> lines = example_in(markdown);
  const auto changed = [&](size_t i) { return i < lines.size() && lines[i][0] != ' '; };
  for (size_t i = 0; i < lines.size(); ++i) {
    if (!changed(i) && (lines[i] == " " || !(changed(i - 1) || changed(i + 1)))) continue;
    const Ink ink = !changed(i) ? Ink::dim : lines[i][0] == '+' ? Ink::green : Ink::red;
    page.put(fmt::format("  {} {}", lines[i][0], lines[i].substr(1)), ink).end_line();
  }
}

void show_explanation(Page& page, std::string_view markdown) {
  constexpr size_t kMargin = 2;
  std::string paragraph;
  const auto end_paragraph = [&] {
    if (!paragraph.empty()) page.put("  ").flow(trim(paragraph), kMargin).gap();
    paragraph.clear();
  };
  bool in_example = false;
  for (const std::string_view line : split_lines(markdown)) {
    if (line.starts_with("```")) {
      if (in_example) show_wrong_program(page, markdown);
      in_example = !in_example;
    } else if (line.starts_with("## ")) {
      page.gap().put(line.substr(3), Ink::bold).end_line();
    } else if (line.empty()) {
      end_paragraph();
    } else if (!in_example) {
      paragraph.append(line).append(" ");
    }
  }
  end_paragraph();
  show_changes(page, markdown);
}

const KindRow& kind_to_explain(const std::string& word) {
  if (const std::optional<Kind> kind = kind_named(word)) return row_of(*kind);
  const std::optional<std::string> nearest = nearest_word(word, kKindNames);
  throw UsageError(fmt::format(
      "no kind of finding is named '{}'; {}", word,
      nearest ? fmt::format("did you mean '{}'?", *nearest) : "grade explain lists them"));
}

int run_explain(const ExplainArguments& arguments) {
  Page page = output_page();
  if (!arguments.kind) {
    if (arguments.program) throw UsageError("--program needs a KIND; grade explain lists them");
    std::vector<report::terminal::Row> rows;
    rows.reserve(kKinds.size());
    for (const KindRow& kind : kKinds) {
      rows.push_back({{std::string(kind.name), Ink::bold}, {std::string(kind.help)}});
    }
    print(page.table(rows, 0).text());
    return kExitPassed;
  }
  const KindRow& kind = kind_to_explain(*arguments.kind);
  const std::string markdown =
      read_file(share_dir() / "explanations" / fmt::format("{}.md", kind.name));
  if (arguments.program) {
    print(example_program(markdown, arguments.program == "wrong" ? '-' : '+'));
    return kExitPassed;
  }
  page.put(kind.name, Ink::bold).put(": ").flow(kind.help, 2).end_line();
  show_explanation(page, markdown);
  print(page.text());
  return kExitPassed;
}

const Registration explain_registration(
    run_explain,
    {
        .name = "explain",
        .summary = "Teach a kind of finding: a wrong program, why it is wrong, and the fix",
        .examples = {{"grade explain shared-race", "Read about one kind"},
                     {"grade explain shared-race --program wrong > race.cu",
                      "Get its example, for grade run"}},
    });

}  // namespace
}  // namespace warpgrade::cli
