#include <fmt/core.h>

#include "base/error.h"
#include "cli/command.h"
#include "cli/console.h"
#include "lab/catalog.h"

namespace warpgrade::cli {
namespace {

int run_start(const Arguments& arguments) {
  using report::terminal::Ink;
  const lab::Lab lab = lab::find_lab(*arguments.value("LAB"));
  if (lab.starter.empty()) throw UsageError(fmt::format("{} has no starter files", lab.name));
  const fs::path folder = arguments.value("--out").value_or("");
  std::vector<fs::path> files = lab.starter;
  files.insert(files.end(), lab.supplied.begin(), lab.supplied.end());

  report::terminal::Page page = output_page();
  for (const fs::path& file : files) {
    const fs::path copy = folder / file.filename();
    if (fs::exists(fs::symlink_status(copy))) {
      page.put("kept ", Ink::yellow)
          .put(" " + copy.string())
          .put(", which already exists")
          .end_line();
      continue;
    }
    write_file(fs::absolute(copy), read_file(file));
    page.put("wrote", Ink::green).put(" " + copy.string()).end_line();
  }
  const std::string name = shell_word(*arguments.value("LAB"));
  const fs::path work = lab.starter.size() == 1 ? folder / lab.starter.front().filename() : folder;
  page.gap().table(
      {{{"Read the task:"}, {"grade show " + name, Ink::cyan}},
       {{"Check your work:"},
        {fmt::format("grade {} {}", name, work.empty() ? "." : shell_word(work)), Ink::cyan}}},
      0);
  print(page.text());
  return kExitPassed;
}

const Registration start_registration({
    .name = "start",
    .summary = "Copy a lab's starter files here; nothing is overwritten",
    .options = {{"LAB", "A lab's name, alias or path", Need::required},
                {"--out DIR", "Copy them into this folder"}},
    .examples = {{"grade start lab7", "Get the file to fill in"}},
    .run = run_start,
});

}  // namespace
}  // namespace warpgrade::cli
