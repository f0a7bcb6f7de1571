#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "run/plan.h"
#include "run/prepared_case.h"
#include "run/programs.h"

namespace warpgrade::run {

/// Builds submissions and runs them on a plan's cases, whose data it reads once. Thread safe.
/// The lab and the options must outlive it.
class Observer {
 public:
  Observer(const lab::Lab& lab, const Options& options, const lab::Plan& plan);

  /// Adds to `evidence` as it goes, so that a failure keeps what came before it.
  void observe(const std::vector<source::SourceFile>& files, model::Evidence& evidence) const;

 private:
  struct LoadedCase {
    PreparedCase prepared;
    model::DataSizes sizes;
  };
  struct Slot {
    const lab::Case* test = nullptr;
    std::mutex mutex;
    std::optional<LoadedCase> loaded;
  };
  using Indices = std::vector<size_t>;

  const LoadedCase& load(size_t index) const;
  std::vector<model::CaseEvidence> run_on(const backend::Launch& launch,
                                          const Indices& indices) const;
  void add_findings(const Programs& programs, model::Evidence& evidence) const;
  void add_outside_findings(const Programs& programs, Indices indices,
                            model::Evidence& evidence) const;

  const lab::Lab& lab_;
  const Options& options_;
  bool measures_speed_;
  std::vector<std::unique_ptr<Slot>> slots_;  ///< one for each case that runs
  std::vector<source::SourceFile> supplied_;
};

}  // namespace warpgrade::run
