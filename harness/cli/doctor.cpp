#include <fmt/format.h>

#include "base/installation.h"
#include "cli/command.h"
#include "cli/console.h"
#include "compile/toolchain.h"
#include "lab/catalog.h"
#include "run/judge.h"
#include "sandbox/sandbox.h"

namespace warpgrade::cli {
namespace {

using report::terminal::Ink;
using report::terminal::Row;

Row ability_row(std::string name, bool works, std::string detail) {
  return {{works ? "yes" : "no", works ? Ink::green : Ink::yellow},
          {std::move(name)},
          {std::move(detail), Ink::dim}};
}

Row target_row(std::string name, compile::Target target) {
  const std::optional<std::string> missing = compile::missing_for(target);
  return ability_row(std::move(name), !missing,
                     missing ? *missing : compile::describe_toolchain(target));
}

Row tool_row(std::string name, const std::optional<compile::Tool>& tool, std::string use) {
  return ability_row(std::move(name), tool.has_value(),
                     tool ? tool->path.string() : std::move(use));
}

Row sandbox_row(sandbox::Mechanism mechanism) {
  const std::string why_not = sandbox::why_unavailable(mechanism);
  const bool chosen = why_not.empty() && sandbox::default_mechanism() == mechanism;
  return ability_row(fmt::format("sandbox: {}", sandbox::name_of(mechanism)), why_not.empty(),
                     chosen ? "in use" : why_not);
}

std::string doctors_conclusion(bool can_grade) {
  if (!can_grade) return "This machine cannot grade yet: see the first line.";
  std::string text = backend::best_word() == lab::Backend::gpu
                         ? "grade will use the GPU, and can award speed points."
                         : "grade will use the virtual GPU. Only speed points and the largest "
                           "cases need a real one.";
  if (sandbox::default_mechanism() == sandbox::Mechanism::none) {
    text += " With no sandbox, --class refuses to run unless given --no-sandbox.";
  }
  return text;
}

int run_doctor(const NoArguments& /*arguments*/) {
  report::terminal::Page page = output_page();
  page.put(fmt::format("Warpgrade {}", version()), Ink::bold).gap();
  page.table({
      target_row("virtual GPU (--backend cpu)", compile::Target::cpu),
      target_row("real GPU (--backend gpu)", compile::Target::gpu),
      tool_row("compute-sanitizer", compile::find_compute_sanitizer(),
               "optional: checks programs that only a real GPU can run"),
      target_row("OpenCL labs", compile::Target::opencl),
      tool_row("Oclgrind", compile::find_oclgrind(), "optional: finds faults in OpenCL kernels"),
      sandbox_row(sandbox::Mechanism::bubblewrap),
      sandbox_row(sandbox::Mechanism::landlock),
  });
  page.gap().table({{{"labs"}, {fmt::format("{} (grade list)", lab::lab_folders().size())}},
                    {{"installed in"}, {share_dir().string()}},
                    {{"cache"}, {cache_dir().string()}}});
  const bool can_grade =
      !compile::missing_for(compile::Target::cpu) || backend::best_word() == lab::Backend::gpu;
  print(page.gap().flow(doctors_conclusion(can_grade), 0).end_line().text());
  return can_grade ? kExitPassed : kExitUngraded;
}

const Registration doctor_registration(
    run_doctor, {
                    .name = "doctor",
                    .summary = "Say what this machine can do, and what is missing",
                    .examples = {{"grade doctor", "Check the compilers, the GPU and the sandbox"}},
                });

}  // namespace
}  // namespace warpgrade::cli
