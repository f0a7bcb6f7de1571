#include "run/programs.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <algorithm>

#include "backend/recipes.h"
#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"
#include "compile/toolchain.h"
#include "run/schedule.h"

namespace warpgrade::run {
namespace {

backend::Launch launch_of(const compile::Build& build, const compile::Request& request, bool gpu,
                          const Options& options) {
  return {
      .program = *build.program, .target = request.target, .gpu = gpu, .sandbox = options.sandbox};
}

std::string first_error_of(const std::vector<Finding>& findings) {
  const auto error = std::ranges::find(findings, Severity::error, &Finding::severity);
  return error == findings.end() ? "it did not build" : error->message;
}

}  // namespace

bool can_use_virtual_gpu() { return !compile::missing_for(compile::Target::cpu); }

Backend best_backend() {
  const bool usable = !compile::find_gpus().empty() && !compile::missing_for(compile::Target::gpu);
  return usable ? Backend::gpu : Backend::cpu;
}

std::string require_backend(Backend backend) {
  if (const auto missing = compile::missing_for(target_for(lab::Language::cuda, backend))) {
    throw UsageError(fmt::format("cannot use the {} back end: {}", name_of(backend), *missing));
  }
  return backend == Backend::cpu ? "virtual GPU" : compile::find_gpus().front().name;
}

std::string_view name_of(Backend backend) { return backend == Backend::cpu ? "cpu" : "gpu"; }

compile::Target target_for(lab::Language language, Backend backend) {
  if (language == lab::Language::opencl) return compile::Target::opencl;
  return backend == Backend::cpu ? compile::Target::cpu : compile::Target::gpu;
}

Programs build_programs(compile::Request request, lab::Language language, const Options& options,
                        model::Evidence& evidence) {
  request.rebuild = !options.use_cache;
  request.sandbox = options.sandbox;
  request.target = target_for(language, options.backend);
  std::vector<compile::Request> requests{request};
  if (request.target == compile::Target::gpu && can_use_virtual_gpu()) {
    requests.emplace_back(request).target = compile::Target::cpu;
  }
  spdlog::debug("building with {}", compile::describe_toolchain(request.target));
  std::vector<compile::Build> builds(requests.size());
  parallel_for(requests.size(), options.jobs,
               [&](size_t index) { builds[index] = backend::build(requests[index]); });

  spdlog::debug("the build {}{}", builds[0].from_cache ? "was in the cache" : "is done",
                builds[0].log.empty() ? "" : ":\n" + printable(builds[0].log));

  evidence.sandbox =
      sandbox::name_of(options.sandbox ? sandbox::default_mechanism() : sandbox::Mechanism::none);
  evidence.build_findings = builds[0].findings;
  evidence.built = builds[0].program.has_value();
  evidence.findings_from = "none";
  Programs programs;
  if (!evidence.built) return programs;

  programs.main = launch_of(builds[0], request, options.backend == Backend::gpu, options);
  if (request.target != compile::Target::cpu) programs.sources = request.files;
  if (builds.size() > 1 && builds[1].program) {
    programs.virtual_twin = launch_of(builds[1], requests[1], false, options);
  } else if (builds.size() > 1) {
    evidence.notes.push_back("The virtual GPU cannot run this program: " +
                             first_error_of(builds[1].findings));
  }
  const bool on_virtual_gpu = request.target == compile::Target::cpu || programs.virtual_twin;
  evidence.findings_from = on_virtual_gpu ? "virtual-gpu" : outside_checker_for(*programs.main);
  return programs;
}

bool virtual_gpu_gave_up(const model::CaseEvidence& on_virtual_gpu) {
  return has_error(on_virtual_gpu, Kind::unsupported);
}

void adopt_findings(model::CaseEvidence& on_device, model::CaseEvidence on_virtual_gpu) {
  const bool complete = !virtual_gpu_gave_up(on_virtual_gpu) &&
                        !has_error(on_virtual_gpu, Kind::timeout) &&
                        !has_error(on_virtual_gpu, Kind::memory_limit);
  if (complete) on_device.profile = std::move(on_virtual_gpu.profile);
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
  std::erase_if(on_virtual_gpu.findings, is_devices_to_say);
  on_device.findings.insert(on_device.findings.begin(), on_virtual_gpu.findings.begin(),
                            on_virtual_gpu.findings.end());
}

std::string outside_checker_for(const backend::Launch& launch) {
  if (launch.target == compile::Target::opencl)
    return compile::find_oclgrind() ? "oclgrind" : "none";
  return compile::find_compute_sanitizer() ? "compute-sanitizer" : "none";
}

backend::Report check_with_outside_tool(const Programs& programs, const sandbox::Command& command) {
  if (outside_checker_for(*programs.main) == "none") return {};
  const auto run = [](const sandbox::Command& wrapped) {
    return backend::execute(wrapped).outcome;
  };
  return programs.main->target == compile::Target::opencl
             ? backend::check_with_oclgrind(command, programs.sources, run)
             : backend::check_with_compute_sanitizer(command, programs.sources, run);
}

void note_gap(model::Evidence& evidence, const std::string& gap) {
  if (gap.empty()) return;
  evidence.notes.push_back(
      fmt::format("The check by {} is incomplete: {}.", evidence.findings_from, gap));
}

}  // namespace warpgrade::run
