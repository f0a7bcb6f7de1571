#include <fmt/core.h>

#include <algorithm>

#include "author/new_lab.h"
#include "base/error.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/own_program.h"

namespace warpgrade::cli {
namespace {

struct NewArguments {
  std::string name;
  std::optional<std::string> from;

  Options options() {
    return {{"NAME", &name, "The lab's name", Need::required},
            {"--from STARTER", &from, "Draft it from this starter folder, or one file"}};
  }
};

int draft_from_starter(const std::string& name, const fs::path& starter) {
  using report::terminal::Ink;
  const author::Draft draft = author::draft_lab(name, starter, read_own_program({starter}));
  author::make_new_lab(fs::current_path(), name, draft);
  report::terminal::Page page = output_page();
  page.put("Drafted ").put(fmt::format("labs/{}/lab.yaml", name), Ink::bold);
  page.put(". Check these guesses:").gap();
  for (const std::string& guess : draft.guesses) page.put("  " + guess).end_line();
  page.gap().put(fmt::format("Put a solution in labs/{}/solutions/, and run ", name));
  print(page.put("grade verify " + name, Ink::cyan).end_line().text());
  return kExitPassed;
}

int run_new(const NewArguments& arguments) {
  using report::terminal::Ink;
  const std::string& name = arguments.name;
  if (name == "help" ||
      (!name.empty() && std::ranges::count(commands(), name, &Command::name) > 0)) {
    throw UsageError(fmt::format("'{}' is a command, so it cannot name a lab", name));
  }
  if (arguments.from) return draft_from_starter(name, *arguments.from);
  author::make_new_lab(fs::current_path(), name);
  report::terminal::Page page = output_page();
  page.put(fmt::format("Wrote the lab {}, which adds two vectors. To make it yours, edit:", name));
  const auto row = [&](std::string_view file, std::string use) -> report::terminal::Row {
    return {{fmt::format("labs/{}/{}", name, file), Ink::bold}, {std::move(use)}};
  };
  page.gap().table({row("statement.md", "the task"),
                    row("lab.yaml", "files, cases, points and rules"),
                    row("generate.cpp", "the inputs, and the CPU reference"),
                    row("starter/", "what students begin with"),
                    row("solutions/", "examples, right and wrong")});
  page.gap()
      .put("Then test it with ")
      .put(fmt::format("grade verify {} --update", name), Ink::cyan);
  print(page.end_line().text());
  return kExitPassed;
}

const Registration new_registration(
    run_new,
    {
        .name = "new",
        .summary = "Write a small working lab into this folder, to be edited",
        .examples = {{"grade new saxpy", "Write labs/saxpy/, datasets/saxpy/ and expected/saxpy/"},
                     {"grade new scan --from asst3/scan", "Draft a lab for the starter as it is"}},
    });

}  // namespace
}  // namespace warpgrade::cli
