#include "author/handout.h"

#include <fmt/core.h>

#include "author/student_kit.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/console.h"
#include "lab/catalog.h"

namespace warpgrade::cli {
namespace {

struct HandoutArguments {
  std::string lab;
  std::optional<std::string> out;
  std::optional<std::string> from;

  Options options() {
    return {{"LAB", &lab, "A lab's name, alias or path", Need::required},
            {"--out PATH", &out, "A .zip, a .tar.gz or a new folder; LAB-handout.zip by default"},
            {"--from SOURCE", &from,
             "Where students get Warpgrade: a conda channel's folder, which is packed, or the "
             "address of a channel or a .git"}};
  }
};

int run_handout(const HandoutArguments& arguments) {
  const lab::Lab lab = lab::find_lab(arguments.lab);
  const fs::path target = arguments.out.value_or(lab.name + "-handout.zip");
  author::Handout handout = author::make_handout(lab);
  if (arguments.from) author::add_installation_source(*arguments.from, handout);
  author::write_handout(handout, target);

  report::terminal::Page page = output_page();
  page.put("Wrote ").put(target.string(), report::terminal::Ink::bold);
  page.put(fmt::format(", with {}. Left out:", counted(handout.cases, "public case")));
  page.end_line().put("  the solutions and the generator").end_line();
  for (const std::string& item : handout.left_out) page.put("  " + item).end_line();
  if (!arguments.from) {
    page.flow(
            "Students who lack Warpgrade must ask you where it is. With --from, the handout "
            "installs it.",
            0)
        .end_line();
  }
  print(page.text());
  return kExitPassed;
}

const Registration handout_registration(
    run_handout, {
                     .name = "handout",
                     .summary = "Pack what students need, with no solution or secret",
                     .examples = {{"grade handout saxpy", "Write saxpy-handout.zip"},
                                  {"grade handout saxpy --from build/channel",
                                   "Pack Warpgrade too, after 'scripts/package conda'"},
                                  {"grade handout saxpy --out template",
                                   "Write a folder, for a template repository"}},
                 });

}  // namespace
}  // namespace warpgrade::cli
