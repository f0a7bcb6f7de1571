#include "run/control.h"

#include "base/error.h"

namespace warpgrade::run {
namespace {

/// Why the control fails, or nothing if it passes.
std::optional<std::string> failure_of_control(const backend::Backend& backend, bool sandbox) {
  const compile::Recipe& recipe = backend.recipe();
  const compile::Build build = compile::build(
      {.target = recipe.target, .files = {backend.control_program()}, .sandbox = sandbox}, recipe);
  if (!build.program) return build.findings.front().message;
  const TempDir folder;
  const backend::Execution execution = backend.execute(
      backend::job_for({&backend, *build.program, sandbox}, {.seconds = 60}, folder.path()));
  if (execution.outcome.succeeded()) return std::nullopt;
  return backend::findings_of(execution, false).back().message;
}

}  // namespace

void require_control_to_pass(const backend::Backend& backend, bool sandbox) {
  if (const std::optional<std::string> failure = failure_of_control(backend, sandbox)) {
    throw GraderFailure("even a correct program fails on this machine: " + *failure);
  }
}

}  // namespace warpgrade::run
