#include <fmt/format.h>

#include "base/error.h"
#include "base/installation.h"
#include "cli/command.h"
#include "cli/console.h"
#include "compile/toolchain.h"
#include "lab/catalog.h"
#include "run/control.h"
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

/// What a back end did with a small right program. Finding its tools would not show that they work.
struct Checkup {
  bool works = false;
  std::string detail;
};

Checkup check_up(const backend::Backend& backend) {
  if (std::optional<std::string> missing = backend.missing()) return {false, *std::move(missing)};
  const std::string toolchain = compile::describe_toolchain(backend.recipe().target);
  try {
    const Waiting waiting("building and running a small program");
    run::require_control_to_pass(backend, true);
    return {true, toolchain};
  } catch (const GraderFailure& failure) {
    return {false, fmt::format("with {}, {}", toolchain, failure.what())};
  }
}

Row backend_row(std::string name, const Checkup& checkup) {
  return ability_row(std::move(name), checkup.works, checkup.detail);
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

std::string doctors_conclusion(const Checkup& cpu, const Checkup& gpu) {
  if (!cpu.works && !gpu.works) return "This machine cannot grade yet: see the first line.";
  std::string text = "grade will use the GPU, and can award speed points.";
  if (!gpu.works) {
    text = backend::best_word() == lab::Backend::gpu
               ? "The GPU does not work: give --backend cpu."
               : "grade will use the virtual GPU. Only speed points and the largest cases need a "
                 "real one.";
  }
  if (sandbox::default_mechanism() == sandbox::Mechanism::none) {
    text += " With no sandbox, --class refuses to run unless given --no-sandbox.";
  }
  return text;
}

int run_doctor(const NoArguments& /*arguments*/) {
  const Checkup cpu = check_up(backend::virtual_gpu());
  const Checkup gpu = check_up(backend::nvidia_gpu());
  report::terminal::Page page = output_page();
  page.put(fmt::format("Warpgrade {}", version()), Ink::bold).gap();
  page.table({
      backend_row("virtual GPU (--backend cpu)", cpu),
      backend_row("real GPU (--backend gpu)", gpu),
      tool_row("compute-sanitizer", compile::find_compute_sanitizer(),
               "optional: checks programs that only a real GPU can run"),
      backend_row("OpenCL labs", check_up(backend::opencl_driver(false))),
      tool_row("Oclgrind", compile::find_oclgrind(), "optional: finds faults in OpenCL kernels"),
      sandbox_row(sandbox::Mechanism::bubblewrap),
      sandbox_row(sandbox::Mechanism::landlock),
  });
  page.gap().table({{{"labs"}, {fmt::format("{} (grade list)", lab::lab_folders().size())}},
                    {{"installed in"}, {share_dir().string()}},
                    {{"cache"}, {cache_dir().string()}}});
  print(page.gap().flow(doctors_conclusion(cpu, gpu), 0).end_line().text());
  return cpu.works || gpu.works ? kExitPassed : kExitUngraded;
}

const Registration doctor_registration(
    run_doctor,
    {
        .name = "doctor",
        .summary = "Say what this machine can do, and what is missing",
        .examples = {{"grade doctor", "Build and run a small program on each back end"}},
    });

}  // namespace
}  // namespace warpgrade::cli
