#include <fmt/core.h>

#include <algorithm>

#include "backend/tool_run.h"
#include "base/text.h"
#include "compile/sources.h"
#include "source/libraries.h"

namespace warpgrade::backend {
namespace {

using source::contains;

constexpr std::string_view kLinePrefix = "========= ";

std::vector<Message> messages_in(std::string_view log) {
  std::vector<Message> messages;
  for (std::string_view line : split_lines(log)) {
    if (!line.starts_with(kLinePrefix)) continue;
    line.remove_prefix(kLinePrefix.size());
    if (trim(line).empty()) continue;
    if (!line.starts_with(' ')) {
      messages.push_back({trim(line)});
    } else if (!messages.empty()) {
      messages.back().details.push_back(trim(line));
    }
  }
  return messages;
}

/// The text after `start`, up to `end` or the end of the line.
std::string_view between(std::string_view line, std::string_view start, std::string_view end) {
  const size_t at = line.find(start);
  if (at == std::string_view::npos) return {};
  line.remove_prefix(at + start.size());
  return line.substr(0, line.find(end));
}

uint64_t number_in(std::string_view text) {
  std::string digits(text);
  std::erase(digits, ',');
  return std::strtoull(digits.c_str(), nullptr, 10);
}

class SanitizerReader {
 public:
  explicit SanitizerReader(SourceFiles sources) : sources_(sources) {}

  std::optional<Finding> finding_of(const Message& message) const {
    const std::string_view title = message.title;
    if (contains(title, "Race reported between")) return race(message);
    if (title.starts_with("Program hit ")) return failed_call(message);
    Finding finding{.place = first_place(message), .message = to_lower(title)};
    if (title.starts_with("Invalid __") || title.starts_with("Out-of-range")) {
      describe_access(finding, message);
    } else if (title.starts_with("Uninitialized __global__")) {
      finding.kind = Kind::uninitialized_read;
      finding.message = "a thread read global memory that was never set";
      // Libraries read padding and spare cells on purpose.
      if (!is_students_access(message)) finding.severity = Severity::warning;
    } else if (title.starts_with("Barrier error")) {
      finding.kind = Kind::divergent_barrier;
      finding.message = contains(title, "Divergent")
                            ? "only some of the threads that should have met at this barrier came"
                            : "this barrier's mask does not match the threads that reached it";
    } else if (title.starts_with("Leaked ")) {
      finding.kind = Kind::leak;
      finding.severity = Severity::warning;
      finding.message = fmt::format("{} bytes were never freed", between(title, "Leaked ", " "));
      if (finding.place.line == 0) return std::nullopt;
    } else {
      return std::nullopt;
    }
    const std::string_view position = message.after("by thread");
    if (const auto thread = triple_after(position, "")) {
      finding.thread = {kernel_name(message),
                        triple_after(position, "in block").value_or(std::array<uint32_t, 3>{}),
                        *thread};
    }
    return finding;
  }

 private:
  /// "... in FILE:LINE", where FILE may have lost its folders or gained the build's.
  Place place_in(std::string_view line) const {
    for (const source::SourceFile& file : sources_) {
      const std::string name = compile::name_for_nvcc(source::file_name_of(file.name)) + ":";
      for (const char* before : {" in ", "/"}) {
        const int number = static_cast<int>(number_in(between(line, before + name, ":")));
        if (number > 0) return {file.name, number};
      }
    }
    return {};
  }

  /// The innermost frame that is the student's: on the device if there is one, else on the host.
  Place first_place(const Message& message) const {
    for (const std::string_view detail : message.details) {
      if (Place place = place_in(detail); place.line > 0) return place;
    }
    return {};
  }

  /// Whether the student's own code made the access, if only through atomicAdd or the like.
  bool is_students_access(const Message& message) const {
    const std::string_view frame = message.after("at ");
    const bool is_intrinsic = contains(frame, "_functions.h") || contains(frame, "_intrinsics.h");
    return place_in(is_intrinsic ? message.after("Device Frame:") : frame).line > 0;
  }

  static std::string kernel_name(const Message& message) {
    std::string_view frame = message.after("at ");
    for (const std::string_view detail : message.details) {
      if (detail.starts_with("Device Frame:")) frame = trim(between(detail, ":", "\n"));
    }
    // CUDA 12.0 wrote "0x70 in FILE:LINE:kernel(int*)", and later ones "kernel(int*)+0x70 in ...".
    const std::string_view name = frame.substr(0, frame.find_first_of("(<+"));
    return printable_line(name.substr(name.find_last_of(": ") + 1));
  }

  static void describe_access(Finding& finding, const Message& message) {
    const std::string_view title = message.title;
    const bool misaligned = std::ranges::any_of(
        message.details, [](std::string_view detail) { return detail.ends_with("is misaligned"); });
    finding.kind = misaligned ? Kind::misaligned : Kind::out_of_bounds;
    if (!title.starts_with("Invalid")) return;
    finding.message =
        fmt::format("a {}-byte {} of {} memory is {}", between(title, "of size ", " "),
                    between(title, "__ ", " "), between(title, "__", "__"),
                    misaligned ? "misaligned" : "out of bounds");
    // A buffer that is far away has nothing to do with the access.
    const std::string_view nearest = message.after("and is ");
    const uint64_t bytes = number_in(between(nearest, "of size ", " "));
    if (bytes > 0 && number_in(nearest) <= bytes) finding.buffer = {"device buffer", bytes};
  }

  Finding race(const Message& message) const {
    // The tool only warns of accesses that are within one warp.
    const bool is_certain = message.title.starts_with("Error");
    const std::string_view other = message.after("and ");
    Finding finding{.kind = is_certain ? Kind::shared_race : Kind::warp_synchronous,
                    .severity = is_certain ? Severity::error : Severity::warning,
                    .place = place_in(message.title),
                    .message = fmt::format(
                        "a {} and a {} of the same shared memory have no barrier between them",
                        to_lower(between(message.title, "between ", " ")),
                        to_lower(other.substr(0, other.find(' '))))};
    if (const Place place = place_in(other); place.line > 0) {
      if (finding.place.line == 0) {
        finding.place = place;
      } else {
        finding.related.push_back({place, "the other access"});
      }
    }
    // Both accesses are inside a library.
    if (finding.place.line == 0) finding.severity = Severity::warning;
    return finding;
  }

  std::optional<Finding> failed_call(const Message& message) const {
    const std::string_view error = between(message.title, "Program hit ", " ");
    const std::string_view call = between(message.title, "API call to ", ".");
    const bool is_launch = call.starts_with("cudaLaunch") || call.starts_with("cuLaunch");
    // These repeat an earlier failure, answer a question, or come from a library's own probing.
    if (source::is_one_of(call, {"cudaGetLastError", "cudaPeekAtLastError"}) ||
        source::is_one_of(error, {"cudaErrorNotReady", "cudaErrorCudartUnloading"}) ||
        !call.starts_with("cuda")) {
      return std::nullopt;
    }
    Finding finding{.kind = is_launch ? Kind::bad_launch : Kind::api_error,
                    .place = first_place(message),
                    .message = fmt::format("{} failed with {}: {}", is_launch ? "the launch" : call,
                                           error, between(message.title, "\"", "\""))};
    const bool from_library = std::ranges::any_of(message.details, [](std::string_view detail) {
      return contains(detail, "libcu") && !contains(detail, "libcuda");
    });
    if (finding.place.line == 0 || from_library) finding.severity = Severity::warning;
    return finding;
  }

  SourceFiles sources_;
};

/// Why the tool did not watch the program to its end; empty if it did.
std::string gap_in(const ToolRun& result) {
  if (!result.gap.empty()) return result.gap;
  const std::string printed = result.log + result.outcome.output;
  for (const Message& message : messages_in(printed)) {
    for (const char* sign : {"not supported", "Unable to", "Failed to", "Internal Sanitizer Error",
                             "No attachable process", "before first instrumented API call"}) {
      if (contains(message.title, sign) && !message.title.starts_with("Program hit")) {
        return printable_line(message.title);
      }
    }
  }
  return contains(result.log, "SUMMARY") ? "" : "it did not start";
}

}  // namespace

std::vector<Finding> read_compute_sanitizer_log(std::string_view log, SourceFiles sources) {
  const SanitizerReader reader(sources);
  std::vector<Finding> findings;
  bool device_is_lost = false;
  for (const Message& message : messages_in(log)) {
    std::optional<Finding> finding = reader.finding_of(message);
    if (!finding) continue;
    // After a fault in a kernel, every call fails and nothing can be freed.
    if (device_is_lost && !finding->thread) continue;
    device_is_lost =
        device_is_lost || (finding->thread && finding->kind != Kind::uninitialized_read);
    add_or_count(findings, std::move(*finding));
  }
  return findings;
}

Report check_with_compute_sanitizer(const sandbox::Command& command, SourceFiles sources,
                                    const Runner& run) {
  Report report;
  for (const std::string tool : {"memcheck", "racecheck", "initcheck", "synccheck"}) {
    compile::Arguments options{"--tool", tool, "--print-limit", "200"};
    if (tool == "memcheck") options.insert(options.end(), {"--leak-check", "full"});
    // Copying cells that were never set is harmless.
    if (tool == "initcheck") options.insert(options.end(), {"--check-api-memory-access", "no"});
    const ToolRun result =
        run_under(*compile::find_compute_sanitizer(), options, "--log-file", command, run);
    const std::string gap = gap_in(result);
    // A tool that could not attach makes the program's own calls fail.
    if (gap.empty() || !result.gap.empty()) {
      for (Finding& finding : read_compute_sanitizer_log(result.log, sources)) {
        add_or_count(report.findings, std::move(finding));
      }
    }
    if (report.gap.empty()) report.gap = gap;
    if (tool == "memcheck" && (!gap.empty() || has_errors(report.findings))) break;
  }
  return report;
}

}  // namespace warpgrade::backend
