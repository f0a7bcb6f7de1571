#pragma once

// Builds a submission for a back end, and decides who will supply its findings.

#include <optional>
#include <vector>

#include "judge/evidence.h"
#include "judge/execution.h"
#include "judge/judge.h"
#include "sanitize/sanitize.h"

namespace warpgrade::judge {

struct Programs {
  /// Gives the outputs. Missing if the submission did not build.
  std::optional<Launch> main;
  /// The same source on the virtual GPU, for the findings of a program that runs on a real one.
  std::optional<Launch> virtual_twin;
  /// For placing an outside tool's findings.
  std::vector<compile::SourceFile> sources;
};

bool can_use_virtual_gpu();
compile::Target target_for(lab::Language language, Backend backend);

/// `request` holds the files. Fills in the evidence of the build.
Programs build_programs(compile::Request request, lab::Language language, const Options& options,
                        Evidence& evidence);

/// Whether the virtual GPU met something that it lacks, so that its findings are incomplete.
bool virtual_gpu_gave_up(const CaseEvidence& on_virtual_gpu);

/// Adds what the virtual GPU found to a run on a real GPU, whose answer and limits decide.
void adopt_findings(CaseEvidence& on_device, CaseEvidence on_virtual_gpu);

/// "compute-sanitizer" or "oclgrind" if that can check this program here, else "none".
std::string outside_checker_for(const Launch& launch);

/// What that tool finds when it runs `command`, which starts the main program.
sanitize::Report check_with_outside_tool(const Programs& programs, const sandbox::Command& command);

/// Says in the evidence that its tool's check was incomplete, unless `gap` is empty.
void note_gap(Evidence& evidence, const std::string& gap);

}  // namespace warpgrade::judge
