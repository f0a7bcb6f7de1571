#pragma once

// Runs one program, confined and within limits. Everything here may be called from many threads.

#include <future>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "model/finding.h"
#include "sandbox/limits.h"

namespace warpgrade::sandbox {

enum class Mechanism { bubblewrap, landlock, user, none };

/// "bubblewrap", "landlock", "user" or "none", as results and $WARPGRADE_SANDBOX spell them.
std::string_view name_of(Mechanism mechanism);

/// Empty if the mechanism works on this machine, else the reason. Tried once, then remembered.
std::string why_unavailable(Mechanism mechanism);

/// The first that works, of those in $WARPGRADE_SANDBOX or else of all; `user` only by name. Throws
/// UsageError if the variable names one that is unknown, or none that works.
Mechanism default_mechanism();

/// Tries the mechanisms that a grading will want, while the caller does something else.
std::future<void> try_mechanisms_ahead();

/// Keeps a file or folder from every later program, even where it lies inside a readable folder.
/// Call it for labs, secret seeds, a class and its results. A path that a Command names, at or
/// below a hidden one, is still readable. The installed labs, the cache, and the home, current and
/// temporary folders are hidden from the start.
void hide(const fs::path& path);

/// The program sees each path under the same name as the caller does.
struct Command {
  /// The first is the program: a path (a relative one starts at `folder`), or a name on our PATH.
  std::vector<std::string> arguments;

  /// Added to a clean environment: PATH, LC_ALL=C, and a private HOME and TMPDIR.
  std::map<std::string, std::string> environment;

  /// The working folder, which the program may write. It must exist.
  fs::path folder;
  std::vector<fs::path> writable;  ///< further folders

  /// Files and folders to read or run, besides the program itself, lib_dir() and the system's
  /// programs and libraries. Name a toolchain's prefix here. Missing ones are skipped.
  /// A link inside a folder works only if its target is readable too.
  std::vector<fs::path> readable;

  std::string input;          ///< standard input
  bool pass_through = false;  ///< share our standard input, output and error; capture nothing
  bool merge_errors = false;  ///< standard error goes into Outcome::output, in order
  bool channel = false;       ///< a pipe as descriptor 3, and WARPGRADE_CHANNEL=3
  /// A socket that the program gets as $WARPGRADE_LINK. While its other end has yet to read what
  /// the program sent, the program is waiting for us, and so is not idle.
  std::optional<int> link;
  bool gpu = false;  ///< the GPU's devices and driver, and CUDA_VISIBLE_DEVICES
  /// The system's headers, toolkits and OpenCL drivers. Each is a mount, which slows the start.
  bool toolchains = true;
  /// It runs none of a student's code and opens no path of theirs. So it needs no private view of
  /// the machine: unless a mechanism is named it gets Landlock, which starts sooner. Its limits are
  /// checked less often, and `folder` is also its TMPDIR.
  bool is_tame = false;
  Limits limits;
  std::optional<Mechanism> mechanism;  ///< default_mechanism() if unset
};

/// What the program did. Text that was cut off at a limit keeps its beginning.
struct Outcome {
  End end = End::exited;
  int exit_code = 0;  ///< when `exited`
  int signal = 0;     ///< when `signalled`
  std::string output;
  std::string errors;
  std::string channel;
  double cpu_seconds = 0;
  double wall_seconds = 0;
  uint64_t peak_memory_bytes = 0;
  Mechanism mechanism = Mechanism::none;

  bool succeeded() const { return end == End::exited && exit_code == 0; }
  bool hit_limit() const { return end >= End::cpu_limit; }
};

/// Returns once the program and all that it started are gone; they also end if this process is
/// killed. Throws GraderFailure for whatever is not the program's doing: it cannot be started,
/// the machine ran out of disk or memory, or somebody killed it (see interrupted.h).
Outcome run(const Command& command);

/// For tools that never touch a student's code (sbatch, a lab's generator). No confinement, our own
/// environment under `environment`, and an empty `folder` means the current one. Limits still hold.
Outcome run_trusted(const Command& command);

/// Completes "the program ...": "used more than 2 GiB of memory", "exited with status 3".
std::string describe_end(const Outcome& outcome, const Limits& limits);

/// timeout, memory_limit (also processes and threads), output_limit (also files), else crash.
Kind finding_kind(End end);

/// Looks along our PATH. A name with a slash is only checked.
std::optional<fs::path> find_program(std::string_view name);

struct OutputFile {
  enum class Status { read, missing, not_regular, too_large };
  Status status = Status::missing;
  std::string contents;
};

/// Reads a file that a program left in `folder`. Follows no link in any part of `name`, and opens
/// no pipe or device. Throws GraderFailure if the disk fails.
OutputFile read_output_file(const fs::path& folder, const fs::path& name, uint64_t max_bytes);

}  // namespace warpgrade::sandbox
