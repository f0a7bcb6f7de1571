#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "judge/plan.h"
#include "judge/prepared_case.h"
#include "judge/programs.h"

namespace warpgrade::judge {

/// Builds submissions and runs them on a plan's cases, whose data it reads once. Thread safe.
/// The lab and the options must outlive it.
class Observer {
 public:
  Observer(const lab::Lab& lab, const Options& options, const Plan& plan);

  /// Adds to `evidence` as it goes, so that a failure keeps what came before it.
  void observe(const std::vector<compile::SourceFile>& files, Evidence& evidence) const;

 private:
  struct LoadedCase {
    PreparedCase prepared;
    lab::DataSizes sizes;
  };
  struct Slot {
    const lab::Case* test = nullptr;
    std::mutex mutex;
    std::optional<LoadedCase> loaded;
  };
  using Indices = std::vector<size_t>;

  const LoadedCase& load(size_t index) const;
  std::vector<CaseEvidence> run_on(const Launch& launch, const Indices& indices) const;
  void add_findings(const Programs& programs, Evidence& evidence) const;
  void add_outside_findings(const Programs& programs, Indices indices, Evidence& evidence) const;

  const lab::Lab& lab_;
  const Options& options_;
  bool measures_speed_;
  std::vector<std::unique_ptr<Slot>> slots_;  ///< one for each case that runs
  std::vector<compile::SourceFile> supplied_;
};

}  // namespace warpgrade::judge
