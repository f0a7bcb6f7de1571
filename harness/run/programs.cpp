#include "run/programs.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <algorithm>

#include "base/parallel.h"
#include "base/text.h"
#include "compile/toolchain.h"
#include "run/schedule.h"

namespace warpgrade::run {
namespace {

std::string outside_tool_of(const Programs& programs) {
  const std::string tool = programs.main->backend->outside_tool();
  return tool.empty() ? "none" : tool;
}

std::string first_error_of(const std::vector<Finding>& findings) {
  const auto error = std::ranges::find(findings, Severity::error, &Finding::severity);
  return error == findings.end() ? "it did not build" : error->message;
}

std::optional<backend::Launch> build_variant(compile::Request request,
                                             const backend::Backend* backend) {
  request.target = backend->recipe().target;
  const compile::Build built = compile::build(request, backend->recipe());
  if (!built.program) return std::nullopt;
  return backend::Launch{backend, *built.program, request.sandbox};
}

}  // namespace

Programs build_programs(compile::Request request, const backend::Backend& backend,
                        const Options& options) {
  request.rebuild = !options.use_cache;
  request.sandbox = options.sandbox;
  std::vector<const backend::Backend*> backends{&backend};
  const backend::Backend* inspector = backend.inspector();
  if (inspector != nullptr && inspector != &backend) backends.push_back(inspector);
  spdlog::debug("building with {}", compile::describe_toolchain(backend.recipe().target));
  std::vector<compile::Build> builds(backends.size());
  parallel_for(backends.size(), options.jobs, [&](size_t index) {
    compile::Request own = request;
    own.target = backends[index]->recipe().target;
    builds[index] = compile::build(own, backends[index]->recipe());
  });

  spdlog::debug("the build {}{}", builds[0].from_cache ? "was in the cache" : "is done",
                builds[0].log.empty() ? "" : ":\n" + printable(builds[0].log));

  Programs programs{
      .findings = builds[0].findings, .note = builds[0].note, .sandbox = options.sandbox};
  if (!builds[0].program) return programs;

  programs.main = {&backend, *builds[0].program, options.sandbox};
  if (programs.main_is_inspected()) {
    compile::Request unchecked = request;
    unchecked.checks_host = false;
    programs.unchecked = std::async(std::launch::deferred, build_variant, unchecked, &backend);
  }
  if (inspector != nullptr) {
    compile::Request traced = request;
    traced.traces_host = true;
    programs.traced = std::async(std::launch::deferred, build_variant, traced, inspector);
  }
  programs.sources = std::move(request.files);
  if (builds.size() > 1 && builds[1].program) {
    programs.twin = {inspector, *builds[1].program, options.sandbox};
  } else if (builds.size() > 1) {
    programs.note +=
        fmt::format("{}The virtual GPU cannot run this program: {}",
                    programs.note.empty() ? "" : " ", first_error_of(builds[1].findings));
  }
  return programs;
}

void Programs::describe_in(model::Evidence& evidence) const {
  evidence.sandbox =
      sandbox::name_of(sandbox ? sandbox::default_mechanism() : sandbox::Mechanism::none);
  evidence.build_findings = findings;
  evidence.built = main.has_value();
  evidence.findings_from = "none";
  if (!main) return;
  if (!note.empty()) evidence.notes.push_back(note);
  evidence.findings_from = main_is_inspected() || twin ? "virtual-gpu" : outside_tool_of(*this);
}

bool twin_gave_up(const model::CaseEvidence& twin) { return has_error(twin, Kind::unsupported); }

void excuse_early_end(model::CaseEvidence& twin, const model::CaseEvidence& on_device) {
  if (!on_device.output_right || twin.output_right) return;
  const bool ran_no_kernel = !twin.profile || twin.profile->kernels.empty();
  if (ran_no_kernel || has_error(twin, Kind::crash) || has_error(twin, Kind::no_output)) {
    const bool names_a_line = std::ranges::any_of(twin.findings, [](const Finding& finding) {
      return finding.severity == Severity::error && finding.place.line != 0 &&
             finding.kind != Kind::wrong_answer;
    });
    twin.profile.reset();
    if (!names_a_line) twin.findings.push_back({.kind = Kind::unsupported});
  }
}

void adopt_findings(model::CaseEvidence& on_device, model::CaseEvidence twin) {
  const bool complete = !twin_gave_up(twin) && !has_error(twin, Kind::timeout) &&
                        !has_error(twin, Kind::memory_limit);
  if (complete) {
    on_device.profile = std::move(twin.profile);
    on_device.is_kernels_bytes = twin.output_right && twin.is_kernels_bytes;
    on_device.kernels_recode = twin.output_right && twin.kernels_recode;
    on_device.cpu_seconds = twin.cpu_seconds;
  }
  const auto is_devices_to_say = [&](const Finding& finding) {
    switch (finding.kind) {
      case Kind::wrong_answer:
      case Kind::no_output:
      case Kind::memory_limit:
      case Kind::output_limit:
      case Kind::unsupported:
        return true;
      case Kind::timeout:  // the virtual GPU adds the line, if the device hung too
        return finding.place.line == 0 || !has_error(on_device, Kind::timeout);
      case Kind::crash:
        return finding.place.line == 0;
      default:
        return false;
    }
  };
  std::erase_if(twin.findings, is_devices_to_say);
  on_device.findings.insert(on_device.findings.begin(), twin.findings.begin(), twin.findings.end());
}

void note_twin_gave_up(const Programs& programs, model::Evidence& evidence) {
  evidence.notes.emplace_back(
      "The program needs something that the virtual GPU lacks, so it did not run to its end "
      "there.");
  evidence.findings_from = outside_tool_of(programs);
}

backend::Report check_with_outside_tool(const Programs& programs, const backend::Job& job) {
  const backend::Backend& backend = *programs.main->backend;
  if (backend.outside_tool().empty()) return {};
  return backend.check_with_outside_tool(job, programs.sources);
}

void note_gap(model::Evidence& evidence, const std::string& gap) {
  if (gap.empty()) return;
  evidence.notes.push_back(
      fmt::format("The check by {} is incomplete: {}.", evidence.findings_from, gap));
}

}  // namespace warpgrade::run
