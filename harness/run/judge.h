#pragma once

// Judging has two steps, so that a change of points reruns nothing. `observe` builds a submission,
// runs its cases and compares their answers; `score` turns that evidence into a result.

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "backend/backend.h"
#include "intake/submission.h"
#include "lab/case_data.h"
#include "model/evidence.h"
#include "model/result.h"

namespace warpgrade::run {

/// Builds a submission with a speed entry's `set`.
using BuildWith = std::function<compile::Build(const source::Settings& settings)>;

/// Times a program, built for the GPU, whose tests all gave the right answer with no error.
/// Returns a measurement for each of the lab's speed entries, by name: `passed` with `seconds` and
/// `baseline_seconds`, `failed` with a note (a wrong timed answer), `ungraded` if the runs
/// could not be trusted, or `skipped` if this machine could not begin them.
using SpeedMeter = std::function<std::vector<model::Speed>(const BuildWith& build)>;

struct Options {
  lab::Backend backend = lab::Backend::cpu;  ///< never `any`
  bool use_cache = true;
  bool sandbox = true;
  int jobs = 1;                                ///< cases of one submission that run at once
  std::vector<std::string> cases;              ///< only these; empty for all
  std::optional<lab::SecretSeed> secret_seed;  ///< without it, secret cases are skipped
  SpeedMeter speed_meter;                      ///< without it, speed is not measured
};

/// What intake should look for in a submission to this lab.
intake::Wanted wanted_by(const lab::Lab& lab);

/// All methods may be called from many threads at once.
class Judge {
 public:
  /// Throws UsageError for an unknown case, or a back end that this machine cannot run.
  Judge(const lab::Lab& lab, Options options);

  const lab::Lab& lab() const;
  const Options& options() const;

  /// What intake should look for.
  const intake::Wanted& wanted() const;

  /// Covers all that `observe` depends on: the files, the lab without its points, the chosen cases,
  /// the secret seed, the back end, the toolchain and this grader.
  std::string key(const intake::Submission& submission) const;

  /// A submission with no source gives evidence that scores zero and says so; an ambiguous or
  /// refused one, or a failure of ours, gives Evidence::failure. Throws only UsageError (a bad
  /// lab).
  model::Evidence observe(const intake::Submission& submission) const;

  /// Quick, and touches no file. Secrets are not withheld. `id` and `name` are the caller's to set.
  /// For an ungraded result of your own, score `Evidence{.failure = "why"}`.
  /// `rerun_prefix` is the command that grades this submission: each test's adds `--case NAME`.
  model::Submission score(const model::Evidence& evidence,
                          const std::string& rerun_prefix = {}) const;

  /// `observe`, through the user's cache unless the options turn that off.
  model::Evidence observe_cached(const intake::Submission& submission) const;

  /// A result with everything but its submissions.
  model::Result empty_result() const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

}  // namespace warpgrade::run
