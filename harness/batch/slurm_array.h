#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/files.h"

namespace warpgrade::batch {

struct QueuedTask {
  std::string id;
  enum class State { waiting, running, completed, lost };
  State state = State::waiting;
  std::string reason;  ///< why it waits
};

/// One submitted job array. Whatever is left of it is cancelled with the object.
class SlurmArray {
 public:
  /// Throws UsageError if there is no sbatch, or it refuses the job.
  SlurmArray(const fs::path& script, const std::vector<int>& tasks,
             const std::vector<std::string>& options);
  ~SlurmArray();
  SlurmArray(const SlurmArray&) = delete;
  SlurmArray& operator=(const SlurmArray&) = delete;

  const std::string& id() const { return id_; }

  /// The tasks, with those that ended lately, or nothing if Slurm does not answer.
  std::optional<std::vector<QueuedTask>> queued() const;

  void cancel(const std::string& task) const;

 private:
  std::string id_;
  std::vector<std::string> cluster_;  ///< the option that names it, if it is not the local one
};

}  // namespace warpgrade::batch
