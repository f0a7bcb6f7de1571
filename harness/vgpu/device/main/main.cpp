// The device process. `grade` starts it beside a student's program, in a sandbox of its own, as
// `device PROGRAM_FOLDER`. It ends with status 0 unless the fault is ours, and then says why on
// standard error.

#include <fmt/core.h>
#include <sys/socket.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "base/text.h"
#include "channel/returned.h"
#include "channel/writer.h"
#include "vgpu/device/server/crash_note.h"
#include "vgpu/device/server/server.h"
#include "vgpu/protocol/properties.h"

namespace warpgrade::vgpu::server {
namespace {

uint64_t number_in(const char* variable, uint64_t otherwise) {
  const char* text = std::getenv(variable);
  return text == nullptr ? otherwise : std::strtoull(text, nullptr, 10);
}

/// A digit for each library.
LibraryPolicy policy_in(const char* variable) {
  LibraryPolicy policy{};
  const char* digits = std::getenv(variable);
  for (size_t i = 0; digits != nullptr && i < policy.size() && digits[i] != '\0'; ++i)
    policy[i] = static_cast<LibraryUse>(digits[i] - '0');
  return policy;
}

/// Writes after whatever the program has printed, and leaves the cursor where it was.
void show_progress(std::string_view kernel, uint64_t finished_blocks, uint64_t blocks) {
  using Clock = std::chrono::steady_clock;
  static std::optional<Clock::time_point> began;
  const bool is_due = Clock::now() - began.value_or(Clock::now()) > std::chrono::milliseconds(500);
  if (kernel.empty()) {
    if (is_due) std::fputs("\033[K", stderr);
    return began.reset();
  }
  if (!began) began = Clock::now();
  if (!is_due) return;
  fmt::print(stderr, "\0337[{}: {} of {} checked]\033[K\0338", printable_line(kernel, 30),
             with_commas(finished_blocks), counted(blocks, "block"));
}

DeviceOptions engine_options() {
  DeviceOptions options{
      .instruction_budget = number_in("WARPGRADE_BUDGET", UINT64_MAX),
      .budget_is_limit = number_in("WARPGRADE_BUDGET_IS_LIMIT", 1) != 0,
      .jobs = static_cast<int>(number_in("WARPGRADE_JOBS", 1)),
      .on_too_large = [] { channel::send(channel::NamedRecord{channel::kTooLarge}); }};
  if (::isatty(STDERR_FILENO) != 0) options.on_progress = show_progress;
  return options;
}

Settings settings_for(const char* folder) {
  return {.program_folder = folder,
          .engine = engine_options(),
          .memory_bytes = number_in("WARPGRADE_DEVICE_BYTES", UINT64_MAX),
          .call_seconds = static_cast<double>(number_in("WARPGRADE_CALL_SECONDS", 0)),
          .spoiling = static_cast<Spoiling>(number_in("WARPGRADE_SPOILING", 0)),
          .libraries = policy_in("WARPGRADE_LIBRARIES"),
          .devices = static_cast<uint32_t>(device_count())};
}

void name_kernel_and_die(int signal) {
  if (const char* kernel = CrashNote::running_kernel()) {
    for (const char* text : {"it was running kernel '", kernel, "'\n"}) {
      [[maybe_unused]] const ssize_t written = ::write(STDERR_FILENO, text, std::strlen(text));
    }
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void announce(const Finding& finding, uint64_t requests) {
  channel::send(channel::Moment{requests});
  channel::send(finding);
}

void serve_program(const char* folder) {
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) {
    std::signal(signal, name_kernel_and_die);
  }
  const int socket = static_cast<int>(number_in(kLinkVariable, 0));
  // A program that never reads its replies would otherwise hold both processes for ever.
  const timeval patience{.tv_sec = 120};
  ::setsockopt(socket, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
  Link link(socket);
  const Report report = serve(link, settings_for(folder), announce);
  for (const Finding& finding : report.findings) {
    if (finding.count > 1) channel::send(finding);
  }
  channel::send(report.profile);
  channel::NamedRecord returned{channel::kReturned};
  for (const std::string& digest : report.returned_digests) returned.fields[digest];
  channel::send(returned);
  channel::send(channel::NamedRecord{channel::kSupplied,
                                     {{channel::kBytes, std::to_string(report.bytes_supplied)}}});
  if (report.recodes) channel::send(channel::NamedRecord{channel::kRecodes});
  if (const auto& answer = report.traced_answer) {
    channel::send({.type = formats::ElementType::uint8, .shape = {answer->size()}}, *answer);
  }
}

}  // namespace
}  // namespace warpgrade::vgpu::server

int main(int argc, char** argv) {
  try {
    if (argc == 2) {
      warpgrade::vgpu::server::serve_program(argv[1]);
      return EXIT_SUCCESS;
    }
    std::fputs("this program is part of Warpgrade, and only grade starts it\n", stderr);
  } catch (const std::bad_alloc&) {
    std::fputs("the machine has too little memory for it\n", stderr);
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
  }
  return EXIT_FAILURE;
}
