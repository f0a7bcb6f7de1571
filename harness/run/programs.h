#pragma once

// Builds a submission for a back end, and decides who will supply its findings.

#include <future>
#include <optional>
#include <vector>

#include "backend/backend.h"
#include "model/evidence.h"
#include "run/judge.h"

namespace warpgrade::run {

struct Programs {
  /// Gives the outputs. Missing if the submission did not build.
  std::optional<backend::Launch> main;
  /// The same source on the back end's inspector, where that is another back end.
  std::optional<backend::Launch> twin;
  /// The main program with no checks in its host code, built when it is first asked for. Not valid
  /// where the main program has none.
  std::shared_future<std::optional<backend::Launch>> unchecked;
  /// The inspector's program with Request::traces_host, built when it is first asked for. Valid
  /// wherever there is an inspector.
  std::shared_future<std::optional<backend::Launch>> traced;
  /// For placing an outside tool's findings.
  std::vector<source::SourceFile> sources;

  std::vector<Finding> findings;  ///< of the main build
  std::string note;               ///< why there is no twin, where there should be one
  bool sandbox = true;

  /// Fills in the evidence of the build.
  void describe_in(model::Evidence& evidence) const;

  /// Whether the main program's own runs find its faults.
  bool main_is_inspected() const { return main->backend->inspector() == main->backend; }
};

/// `request` holds the files.
Programs build_programs(compile::Request request, const backend::Backend& backend,
                        const Options& options);

/// Whether the twin met something that its back end lacks, so that its findings are incomplete.
bool twin_gave_up(const model::CaseEvidence& twin);

/// A twin may stop short of an answer that the device gave: the program asks for a newer GPU, say,
/// or the installation is broken. Its counters then say nothing, and with no fault to show it gives
/// up.
void excuse_early_end(model::CaseEvidence& twin, const model::CaseEvidence& on_device);

/// Adds what the twin showed to the main program's run, whose answer and limits decide.
void adopt_findings(model::CaseEvidence& on_device, model::CaseEvidence twin);

/// Says in the evidence that findings come from the back end's outside tool, since the twin gave
/// up.
void note_twin_gave_up(const Programs& programs, model::Evidence& evidence);

/// What that tool finds in `job`, which starts the main program. Nothing if there is no such tool.
backend::Report check_with_outside_tool(const Programs& programs, const backend::Job& job);

/// Says in the evidence that its tool's check was incomplete, unless `gap` is empty.
void note_gap(model::Evidence& evidence, const std::string& gap);

}  // namespace warpgrade::run
