#include "backend/virtual/device_process.h"

#include <fmt/core.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <future>
#include <utility>

#include "base/error.h"
#include "base/installation.h"
#include "base/text.h"
#include "sandbox/descriptor.h"

namespace warpgrade::backend {
namespace {

/// Far below what any machine interprets, so that the budget ends a kernel and the clock does not.
constexpr double kSlowestInstructionsPerSecond = 2e6;
/// Copies cost the device more than they would a driver, and that is not the student's doing.
constexpr double kCallSecondsPerHostSecond = 3;
/// Leaves the program time to name the line at which its own timer stopped it.
constexpr double kSecondsToStop = 2;
constexpr uint64_t kDeviceBytesPerProgramByte = 8;

std::string whole_seconds(double seconds) {
  return std::to_string(std::lround(std::ceil(seconds)));
}

sandbox::Command device_command(const sandbox::Command& program, const DeviceProcess& device) {
  const fs::path code = fs::path(program.arguments.front()).parent_path();
  const sandbox::Limits& given = program.limits;
  const double call_seconds = kCallSecondsPerHostSecond * given.cpu_seconds;
  sandbox::Command command{
      .arguments = {device.executable.empty() ? lib_dir() / "device" : device.executable, code},
      .environment = {{"WARPGRADE_BUDGET", std::to_string(device.instructions)},
                      {"WARPGRADE_BUDGET_IS_LIMIT", device.budget_is_limit ? "1" : "0"},
                      {"WARPGRADE_DEVICES", std::to_string(device.devices)},
                      {"WARPGRADE_JOBS", std::to_string(device.jobs)},
                      {"WARPGRADE_CALL_SECONDS", whole_seconds(call_seconds)},
                      {"WARPGRADE_SPOILING", std::to_string(device.spoiling)}},
      .readable = {code},
      .channel = true,
      .toolchains = false,
      .is_tame = true,
      .limits = sandbox::Limits::none(),
      .mechanism = program.mechanism};
  for (const LibraryUse use : device.libraries)
    command.environment["WARPGRADE_LIBRARIES"] += std::to_string(static_cast<int>(use));
  // So that it can show the progress of a long launch.
  command.pass_through = program.pass_through && ::isatty(STDERR_FILENO) != 0;
  if (const char* vectors = std::getenv("WARPGRADE_VECTOR")) {
    command.environment["WARPGRADE_VECTOR"] = vectors;
  }
  command.limits.cpu_seconds =
      2 * call_seconds +
      std::ceil(static_cast<double>(device.instructions) / kSlowestInstructionsPerSecond);
  if (given.memory_bytes > 0) {
    command.environment["WARPGRADE_DEVICE_BYTES"] = std::to_string(given.memory_bytes);
    command.limits.memory_bytes = device.own_memory_bytes.value_or(
        kDeviceBytesPerProgramByte * given.memory_bytes + 2048 * sandbox::kMiB);
  }
  return command;
}

/// Each process learns from the socket that the other has gone, however it went.
sandbox::Outcome run_linked(sandbox::Command command, int socket) {
  const auto hang_up = [](const int* end) { ::shutdown(*end, SHUT_RDWR); };
  const std::unique_ptr<const int, decltype(hang_up)> until_it_ends(&socket, hang_up);
  command.link = socket;
  return sandbox::run(command);
}

void require_success(const sandbox::Outcome& device, const sandbox::Limits& limits) {
  if (device.succeeded()) return;
  const std::string words = printable_line(trim(device.errors));
  throw GraderFailure(fmt::format("the virtual GPU failed: its process {}{}{}",
                                  sandbox::describe_end(device, limits), words.empty() ? "" : "; ",
                                  words));
}

void require_sound_runtime(const channel::Transcript& program) {
  for (const channel::NamedRecord& record : program.records) {
    const auto message = record.fields.find("message");
    if (record.name != channel::kRuntimeFailure || message == record.fields.end()) continue;
    throw GraderFailure("the virtual GPU's runtime library failed: " +
                        printable_line(message->second));
  }
}

/// In the order in which they were made. A finding of the program's follows the request before it.
std::vector<Finding> merged_findings(const channel::Transcript& device,
                                     const channel::Transcript& program) {
  std::vector<std::pair<uint64_t, const Finding*>> dated;
  for (const channel::Transcript* each : {&device, &program}) {
    for (size_t i = 0; i < each->findings.size(); ++i)
      dated.emplace_back(each->moments[i], &each->findings[i]);
  }
  std::ranges::stable_sort(dated, {}, [](const auto& entry) { return entry.first; });
  std::vector<Finding> findings;
  findings.reserve(dated.size());
  for (const auto& [moment, finding] : dated) findings.push_back(*finding);
  return findings;
}

void add_device_account(channel::Transcript& program, channel::Transcript device) {
  if (!device.damage.empty() || !device.profile) {
    throw GraderFailure("the virtual GPU failed: its report is incomplete");
  }
  const bool traced_another =
      program.answer && (!device.answer || device.answer->bytes != program.answer->bytes);
  if (traced_another) device.profile->transfers.answer_bytes_from_kernels = 0;
  program.findings = merged_findings(device, program);
  program.moments.clear();
  program.profile = std::move(device.profile);
  // Readers take the first record of a name, so the program cannot stand in for the device's.
  program.records.insert(program.records.begin(), device.records.begin(), device.records.end());
}

}  // namespace

Execution execute_with_device(sandbox::Command program, const DeviceProcess& device) {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw GraderFailure("cannot make a socket for the virtual GPU");
  }
  const sandbox::Descriptor program_end(ends[0]);
  const sandbox::Descriptor device_end(ends[1]);
  sandbox::Command beside = device_command(program, device);
  Execution execution{.limits = program.limits};
  program.environment["WARPGRADE_DEVICES"] = std::to_string(device.devices);
  if (program.limits.cpu_seconds > 0) {
    program.environment["WARPGRADE_HOST_SECONDS"] = whole_seconds(program.limits.cpu_seconds);
    program.limits.cpu_seconds = std::ceil(program.limits.cpu_seconds) + kSecondsToStop;
  }

  std::future<sandbox::Outcome> running = std::async(std::launch::async, [&] {
    const TempDir scratch;
    beside.folder = scratch.path();
    return run_linked(beside, device_end.get());
  });
  execution.outcome = run_linked(std::move(program), program_end.get());
  const sandbox::Outcome ended = running.get();
  require_success(ended, beside.limits);
  execution.transcript = channel::read_transcript(std::exchange(execution.outcome.channel, {}));
  require_sound_runtime(execution.transcript);
  add_device_account(execution.transcript, channel::read_transcript(ended.channel));
  return execution;
}

}  // namespace warpgrade::backend
