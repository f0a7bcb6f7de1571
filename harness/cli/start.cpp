#include <fmt/core.h>

#include "base/error.h"
#include "cli/command.h"
#include "cli/console.h"
#include "lab/catalog.h"

namespace warpgrade::cli {
namespace {

struct StartArguments {
  std::string lab;
  std::optional<std::string> out;

  Options options() {
    return {{"LAB", &lab, "A lab's name, alias or path", Need::required},
            {"--out DIR", &out, "Copy them into this folder"}};
  }
};

int run_start(const StartArguments& arguments) {
  using report::terminal::Ink;
  const lab::Lab lab = lab::find_lab(arguments.lab);
  const std::vector<source::SourceFile>& starter = lab.assignment.starter;
  if (starter.empty()) throw UsageError(fmt::format("{} has no starter files", lab.name));
  const fs::path folder = arguments.out.value_or("");
  std::vector<source::SourceFile> files = starter;
  files.insert(files.end(), lab.assignment.supplied.begin(), lab.assignment.supplied.end());

  report::terminal::Page page = output_page();
  for (const source::SourceFile& file : files) {
    const fs::path copy = folder / file.name;
    if (fs::exists(fs::symlink_status(copy))) {
      page.put("kept ", Ink::yellow)
          .put(" " + copy.string())
          .put(", which already exists")
          .end_line();
      continue;
    }
    write_file(fs::absolute(copy), file.bytes);
    page.put("wrote", Ink::green).put(" " + copy.string()).end_line();
  }
  const std::string name = shell_word(arguments.lab);
  const fs::path work = starter.size() == 1 ? folder / starter.front().name : folder;
  page.gap().table(
      {{{"Read the task:"}, {"grade show " + name, Ink::cyan}},
       {{"Check your work:"},
        {fmt::format("grade {} {}", name, work.empty() ? "." : shell_word(work)), Ink::cyan}}},
      0);
  print(page.text());
  return kExitPassed;
}

const Registration start_registration(
    run_start, {
                   .name = "start",
                   .summary = "Copy a lab's starter files here; nothing is overwritten",
                   .examples = {{"grade start lab7", "Get the file to fill in"}},
               });

}  // namespace
}  // namespace warpgrade::cli
