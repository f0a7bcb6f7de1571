#include <fmt/core.h>

#include <csignal>

#include "sandbox/sandbox.h"

namespace warpgrade::sandbox {
namespace {

std::string size_in_words(uint64_t bytes) {
  for (const auto& [unit, name] : {std::pair{1 << 30, "GiB"}, {1 << 20, "MiB"}, {1 << 10, "KiB"}}) {
    if (bytes > 0 && bytes % unit == 0) return fmt::format("{} {}", bytes / unit, name);
  }
  return fmt::format("{} bytes", bytes);
}

std::string signal_in_words(int signal) {
  switch (signal) {
    case SIGSEGV:
      return "crashed with a segmentation fault (SIGSEGV)";
    case SIGBUS:
      return "crashed with a bus error (SIGBUS)";
    case SIGFPE:
      return "crashed on an arithmetic error, such as an integer division by zero (SIGFPE)";
    case SIGILL:
      return "crashed on an illegal instruction (SIGILL)";
    case SIGTRAP:
      return "crashed on a trap (SIGTRAP)";
    case SIGABRT:
      return "aborted (SIGABRT)";
    case SIGSYS:
      return "tried to kill or stop itself (SIGSYS)";
    default:
      return fmt::format("was ended by signal {}", signal);
  }
}

}  // namespace

std::string describe_end(const Outcome& outcome, const Limits& limits) {
  switch (outcome.end) {
    case End::exited:
      return fmt::format("exited with status {}", outcome.exit_code);
    case End::signalled:
      return signal_in_words(outcome.signal);
    case End::cpu_limit:
      return fmt::format("used more than {:g} s of processor time", limits.cpu_seconds);
    case End::idle_limit:
      return fmt::format("slept or waited for more than {:g} s", limits.idle_seconds);
    case End::memory_limit:
      return fmt::format("used more than {} of memory", size_in_words(limits.memory_bytes));
    case End::output_limit:
      return fmt::format("printed more than {}", size_in_words(limits.output_bytes));
    case End::channel_limit:
      return fmt::format("handed in more than {} of results and log messages",
                         size_in_words(limits.channel_bytes));
    case End::disk_limit:
      return fmt::format("wrote more than {} to files", size_in_words(limits.disk_bytes));
    case End::file_limit:
      return fmt::format("made more than {} files and folders", limits.files);
    case End::process_limit:
      return fmt::format("ran more than {} processes at once", limits.processes);
    case End::thread_limit:
      return fmt::format("ran more than {} host threads at once", limits.threads);
  }
  return {};
}

Kind finding_kind(End end) {
  switch (end) {
    case End::cpu_limit:
    case End::idle_limit:
      return Kind::timeout;
    case End::memory_limit:
    case End::process_limit:
    case End::thread_limit:
      return Kind::memory_limit;
    case End::output_limit:
    case End::channel_limit:
    case End::disk_limit:
    case End::file_limit:
      return Kind::output_limit;
    case End::exited:
    case End::signalled:
      break;
  }
  return Kind::crash;
}

}  // namespace warpgrade::sandbox
