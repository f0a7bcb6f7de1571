#pragma once

// Where programs run. Each folder here implements Backend, and nothing above asks which it has.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "backend/execution.h"
#include "backend/outside_checkers.h"
#include "base/hash.h"
#include "compile/build.h"
#include "lab/lab.h"

namespace warpgrade::backend {

/// One run, ready to start.
struct Job {
  sandbox::Command command;
  lab::Limits limits;
  /// 0 for an honest run; else which of Backend::ways_to_spoil() keeps the kernels' results from
  /// the host.
  int spoiling = 0;
  LibraryPolicy libraries{};  ///< only the virtual GPU can hold a program to it
  int cores = 1;              ///< that the virtual GPU may use
};

/// A way of spoiling beyond those: only the results of libraries that may just check the answer.
inline constexpr int kSpoilLibraries = 3;
/// And another: device memory that nothing has written reaches the host as noise, not as zeros.
inline constexpr int kSpoilUnset = 4;
/// And a pair: noise in all that kernels computed, or in all but what they only recoded.
inline constexpr int kSpoilWithNoise = 2;
inline constexpr int kSpoilBeyondRecoding = 5;

/// All methods may be called from many threads at once.
class Backend {
 public:
  virtual ~Backend() = default;

  /// What --backend and lab.yaml call it.
  virtual lab::Backend word() const = 0;
  virtual const compile::Recipe& recipe() const = 0;
  /// What stops this machine from using it, with the remedy.
  virtual std::optional<std::string> missing() const;
  /// "virtual GPU", or the card's name.
  virtual std::string device() const = 0;
  /// Adds all of this machine that decides what a run shows.
  virtual void add_identity(Hasher& hasher) const = 0;
  /// A program that is known to be right.
  virtual source::SourceFile control_program() const;

  virtual Execution execute(Job job) const = 0;

  /// In how many ways it can keep this program's kernels from giving the host their results. An
  /// answer that survives them all was not made by kernels.
  virtual int ways_to_spoil(const compile::Program& program) const = 0;

  /// The back end that finds faults and counts for this one: itself, another that runs the same
  /// source beside it, or none.
  virtual const Backend* inspector() const = 0;

  /// The tool that finds faults where no inspector can, as results name it; empty if there is none.
  virtual std::string outside_tool() const { return {}; }
  /// Whether that tool is quick enough for a case with this much input.
  virtual bool outside_tool_takes(uintmax_t /*input_bytes*/) const { return true; }
  virtual Report check_with_outside_tool(const Job& /*job*/, SourceFiles /*sources*/) const {
    return {};
  }

  /// Whether its times say something about a real GPU.
  virtual bool can_time() const { return false; }
};

/// A built program and the way to run it.
struct Launch {
  const Backend* backend = nullptr;
  compile::Program program;
  bool sandbox = true;
  std::map<std::string, std::string> environment;  ///< beyond what the program needs
  std::vector<fs::path> readable;                  ///< likewise
};

/// The job that runs the program in `folder`, with no arguments yet.
Job job_for(const Launch& launch, const lab::Limits& limits, const fs::path& folder);

const Backend& virtual_gpu();
const Backend& nvidia_gpu();
const Backend& opencl_driver(bool on_gpu);

/// The GPU where there is one and nvcc to build for it, else the processor.
lab::Backend best_word();

/// Throws UsageError, with the remedy, if this machine cannot use it.
const Backend& choose(lab::Language language, lab::Backend word);

}  // namespace warpgrade::backend
