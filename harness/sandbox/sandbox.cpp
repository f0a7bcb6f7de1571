#include "sandbox/sandbox.h"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>

#include "base/error.h"
#include "base/text.h"
#include "sandbox/environment.h"
#include "sandbox/interrupted.h"
#include "sandbox/session.h"

namespace warpgrade::sandbox {
namespace {

/// Best first.
constexpr std::array kMechanisms{Mechanism::bubblewrap, Mechanism::landlock, Mechanism::user,
                                 Mechanism::none};

std::vector<fs::path> folders_written_by(const Command& command) {
  std::vector<fs::path> folders = command.writable;
  if (!command.folder.empty()) folders.push_back(command.folder);
  return folders;
}

Outcome run_confined(const Command& command, Mechanism mechanism, const fs::path& scratch) {
  const Launcher launcher = launcher_for(command, mechanism, scratch);
  std::vector<fs::path> paths = folders_written_by(command);
  paths.push_back(scratch);
  const WritableFolders folders(std::move(paths), command.limits);
  Outcome outcome = run_session(command, launcher, folders);
  outcome.mechanism = mechanism;
  if (mechanism != Mechanism::none) folders.hand_back();
  // What a program did past a limit is its own doing, even if that filled the disk.
  if (!outcome.hit_limit()) folders.check_room(outcome);
  return outcome;
}

/// Only the mechanism's own failure is an answer. A full disk or a kill must not lead to a weaker
/// one.
std::string try_mechanism(Mechanism mechanism, int tries_left = 3) {
  if (!find_program(supervisor_path().string())) {
    throw GraderFailure(
        fmt::format("the installation is incomplete: {} is missing", supervisor_path().string()));
  }
  const TempDir scratch;
  const Command command{.arguments = {supervisor_path(), "--nothing"}, .folder = scratch.path()};
  try {
    const Outcome outcome = run_session(command, launcher_for(command, mechanism, scratch.path()),
                                        WritableFolders({}, command.limits));
    return outcome.succeeded() ? "" : "a trial program " + describe_end(outcome, command.limits);
  } catch (const Interrupted& failure) {
    return tries_left > 1 ? try_mechanism(mechanism, tries_left - 1) : failure.what();
  } catch (const GraderFailure& failure) {
    return failure.what();
  }
}

Mechanism forced_mechanism(const std::string& names) {
  std::string reasons;
  for (const std::string_view name : split(names, ',')) {
    const auto* mechanism =
        std::ranges::find(kMechanisms, name, [](Mechanism one) { return name_of(one); });
    if (mechanism == kMechanisms.end()) {
      throw UsageError(fmt::format(
          "WARPGRADE_SANDBOX has '{}'; it must be bubblewrap, landlock, user or none", name));
    }
    const std::string reason = why_unavailable(*mechanism);
    if (reason.empty()) return *mechanism;
    reasons +=
        fmt::format("{}{} does not work here: {}", reasons.empty() ? "" : "; ", name, reason);
  }
  throw UsageError("WARPGRADE_SANDBOX: " + reasons);
}

Mechanism mechanism_for(const Command& command) {
  if (command.mechanism) return *command.mechanism;
  const bool may_choose = command.is_tame && variable("WARPGRADE_SANDBOX").empty();
  return may_choose && why_unavailable(Mechanism::landlock).empty() ? Mechanism::landlock
                                                                    : default_mechanism();
}

}  // namespace

std::string_view name_of(Mechanism mechanism) {
  if (mechanism == Mechanism::bubblewrap) return "bubblewrap";
  if (mechanism == Mechanism::user) return "user";
  return mechanism == Mechanism::landlock ? "landlock" : "none";
}

std::string why_unavailable(Mechanism mechanism) {
  if (mechanism == Mechanism::none) return "";
  struct Trial {
    std::mutex mutex;
    std::optional<std::string> reason;
  };
  static std::array<Trial, kMechanisms.size()> trials;
  Trial& trial = trials.at(static_cast<size_t>(mechanism));
  const std::scoped_lock lock(trial.mutex);
  if (!trial.reason) trial.reason = try_mechanism(mechanism);
  return *trial.reason;
}

Mechanism default_mechanism() {
  const std::string forced = variable("WARPGRADE_SANDBOX");
  if (!forced.empty()) return forced_mechanism(forced);
  for (const Mechanism mechanism : kMechanisms) {
    // That one protects only what its caller has closed to other users.
    if (mechanism != Mechanism::user && why_unavailable(mechanism).empty()) return mechanism;
  }
  return Mechanism::none;
}

std::future<void> try_mechanisms_ahead() {
  return std::async(std::launch::async, [] {
    default_mechanism();
    mechanism_for({.is_tame = true});
  });
}

Outcome run(const Command& command) {
  const Mechanism mechanism = mechanism_for(command);
  if (command.is_tame) return run_confined(command, mechanism, fs::absolute(command.folder));
  const TempDir scratch;
  return run_confined(command, mechanism, fs::absolute(scratch.path()));
}

Outcome run_trusted(const Command& command) {
  return run_session(command, trusted_launcher_for(command),
                     WritableFolders(folders_written_by(command), command.limits));
}

}  // namespace warpgrade::sandbox
