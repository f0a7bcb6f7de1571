#include "backend/tool_run.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "base/text.h"

namespace warpgrade::backend {

std::string_view Message::after(std::string_view start) const {
  for (const std::string_view detail : details) {
    if (detail.starts_with(start)) return trim(detail.substr(start.size()));
  }
  return {};
}

ToolRun run_under(const compile::Tool& tool, compile::Arguments options, const char* log_option,
                  sandbox::Command command, const Runner& run) {
  constexpr double kSlowdown = 4;
  constexpr uint64_t kLongestLog = 64 * sandbox::kMiB;
  const TempDir logs;
  options.insert(options.begin(), tool.path);
  options.insert(options.end(), {log_option, logs.path() / "log"});
  command.readable.emplace_back(command.arguments.front());
  command.arguments.insert(command.arguments.begin(), options.begin(), options.end());
  command.writable.push_back(logs.path());
  for (const fs::path& folder : compile::folders_of(tool)) command.readable.push_back(folder);
  command.limits.cpu_seconds *= kSlowdown;
  command.limits.idle_seconds *= kSlowdown;
  command.limits.memory_bytes *= 2;

  ToolRun result{.outcome = run(command)};
  result.log = sandbox::read_output_file(logs.path(), "log", kLongestLog).contents;
  if (result.outcome.hit_limit()) {
    result.gap = "under it the program " + sandbox::describe_end(result.outcome, command.limits);
  }
  return result;
}

void add_or_count(std::vector<Finding>& findings, Finding finding) {
  constexpr size_t kMostFindings = 20;
  const auto lines_of = [](const Finding& of) {
    const Place other = of.related.empty() ? of.place : of.related.front().place;
    const std::pair first(of.place.file, of.place.line);
    const std::pair second(other.file, other.line);
    return first < second ? std::pair(first, second) : std::pair(second, first);
  };
  const auto same = std::ranges::find_if(findings, [&](const Finding& other) {
    return other.kind == finding.kind && other.severity == finding.severity &&
           lines_of(other) == lines_of(finding);
  });
  if (same != findings.end()) {
    same->count += finding.count;
  } else if (findings.size() < kMostFindings) {
    finding.message = printable_line(finding.message);
    if (finding.hint.empty()) finding.hint = hint_for(finding.kind);
    findings.push_back(std::move(finding));
  }
}

bool has_errors(const std::vector<Finding>& findings) {
  return std::ranges::count(findings, Severity::error, &Finding::severity) > 0;
}

std::optional<std::array<uint32_t, 3>> triple_after(std::string_view text, std::string_view label) {
  const size_t at = text.find(label);
  if (at == std::string_view::npos) return std::nullopt;
  const std::string rest(text.substr(at + label.size()));
  std::array<uint32_t, 3> triple{};
  if (std::sscanf(rest.c_str(), " (%u,%u,%u)", &triple[0], &triple[1], &triple[2]) != 3) {
    return std::nullopt;
  }
  return triple;
}

std::string hint_for(Kind kind) {
  switch (kind) {
    case Kind::out_of_bounds:
      return "Check the index against the buffer's size, above all for the last threads, and that "
             "the buffer is on the device and not yet freed.";
    case Kind::misaligned:
      return "A value's address must be a multiple of its size. Check pointer casts and offsets.";
    case Kind::uninitialized_read:
      return "New device memory is not cleared. Set it before reading it.";
    case Kind::shared_race:
      return "Put a barrier between the two accesses, or make them atomic.";
    case Kind::global_race:
      return "Give each cell to one thread, or update it with an atomic operation.";
    case Kind::warp_synchronous:
      return "The threads of a warp need not run in step. Put __syncwarp() between the accesses.";
    case Kind::divergent_barrier:
      return "Move the barrier out of the condition, so that every thread reaches it.";
    case Kind::bad_launch:
      return "A block has from 1 to 1,024 threads, and a grid at least one block.";
    case Kind::api_error:
      return "Check this call's arguments, and the status that each call returns.";
    case Kind::leak:
      return "Free each buffer when it is no longer needed.";
    default:
      return {};
  }
}

}  // namespace warpgrade::backend
