#pragma once

// Builds a submission for a back end, and decides who will supply its findings.

#include <optional>
#include <vector>

#include "backend/execution.h"
#include "backend/outside_checkers.h"
#include "model/evidence.h"
#include "run/judge.h"

namespace warpgrade::run {

struct Programs {
  /// Gives the outputs. Missing if the submission did not build.
  std::optional<backend::Launch> main;
  /// The same source on the virtual GPU, for the findings of a program that runs on a real one.
  std::optional<backend::Launch> virtual_twin;
  /// For placing an outside tool's findings.
  std::vector<source::SourceFile> sources;
};

bool can_use_virtual_gpu();
compile::Target target_for(lab::Language language, Backend backend);

/// `request` holds the files. Fills in the evidence of the build.
Programs build_programs(compile::Request request, lab::Language language, const Options& options,
                        model::Evidence& evidence);

/// Whether the virtual GPU met something that it lacks, so that its findings are incomplete.
bool virtual_gpu_gave_up(const model::CaseEvidence& on_virtual_gpu);

/// Adds what the virtual GPU found to a run on a real GPU, whose answer and limits decide.
void adopt_findings(model::CaseEvidence& on_device, model::CaseEvidence on_virtual_gpu);

/// "compute-sanitizer" or "oclgrind" if that can check this program here, else "none".
std::string outside_checker_for(const backend::Launch& launch);

/// What that tool finds when it runs `command`, which starts the main program.
backend::Report check_with_outside_tool(const Programs& programs, const sandbox::Command& command);

/// Says in the evidence that its tool's check was incomplete, unless `gap` is empty.
void note_gap(model::Evidence& evidence, const std::string& gap);

}  // namespace warpgrade::run
