#include <fmt/format.h>

#include "base/error.h"
#include "cli/command.h"
#include "cli/console.h"
#include "lab/catalog.h"

namespace warpgrade::cli {
namespace {

int run_list(const NoArguments& /*arguments*/) {
  using report::terminal::Ink;
  std::vector<report::terminal::Row> rows;
  int status = kExitPassed;
  for (const fs::path& folder : lab::lab_folders()) {
    try {
      const lab::Lab lab = lab::load_lab(folder);
      rows.push_back({{lab.name, Ink::bold},
                      {fmt::format("{}", fmt::join(lab.aliases, ", ")), Ink::dim},
                      {lab.title}});
    } catch (const UsageError& error) {
      complain(error.what());
      status = kExitUsage;
    }
  }
  print(output_page().table(rows, 0).text());
  return status;
}

const Registration list_registration(
    run_list,
    {
        .name = "list",
        .summary = "List the labs, with their aliases",
        .examples = {{"grade list", "Those in this folder's labs/, and the installed ones"}},
    });

}  // namespace
}  // namespace warpgrade::cli
