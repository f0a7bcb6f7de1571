#pragma once

#include <deque>
#include <vector>

#include "run/plan.h"
#include "run/trials.h"

namespace warpgrade::run {

/// Builds submissions and runs them on a plan's cases, whose data it reads once. Thread safe.
/// The lab and the options must outlive it.
class Observer {
 public:
  Observer(const lab::Lab& lab, const Options& options, const backend::Backend& backend,
           const lab::Plan& plan);

  /// Adds to `evidence` as it goes, so that a failure keeps what came before it.
  void observe(const intake::Submission& submission, model::Evidence& evidence) const;

 private:
  using Cases = std::vector<RanCase>;
  using Builds = std::map<source::Settings, Programs>;

  const Programs& build(const intake::Submission& submission, const source::Settings& settings,
                        Builds& builds) const;
  std::vector<model::CaseEvidence> run_on(std::optional<backend::Launch> Programs::* launch,
                                          const Cases& cases) const;
  void add_findings(const Cases& cases, model::Evidence& evidence) const;
  void add_outside_findings(Cases cases, model::Evidence& evidence) const;

  const lab::Lab& lab_;
  const Options& options_;
  const backend::Backend& backend_;
  bool measures_speed_;
  std::deque<LoadedCase> cases_;  ///< those that run
};

}  // namespace warpgrade::run
