#pragma once

#include <optional>

#include "intake/roster.h"
#include "model/result.h"
#include "run/evidence_store.h"
#include "run/judge.h"

namespace warpgrade::batch {

struct ClassRun {
  model::Result result;
  size_t reused = 0;  ///< submissions that were scored from stored evidence
};

/// Grades every student, or those of one shard, on `jobs` threads. Whatever goes wrong with one
/// student leaves that student ungraded and the rest alone. Throws UsageError for a bad lab.
ClassRun run_class(const run::Judge& judge, const intake::Roster& roster, run::EvidenceStore& store,
                   int jobs, const std::optional<model::Shard>& shard = {});

/// Copies who the student is.
void identify(model::Submission& submission, const intake::Student& student);

}  // namespace warpgrade::batch
