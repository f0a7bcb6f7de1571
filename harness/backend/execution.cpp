#include "backend/execution.h"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <utility>

#include "base/text.h"

namespace warpgrade::backend {
namespace {

constexpr size_t kOutputHeadBytes = 1500;
constexpr size_t kOutputTailBytes = 2500;

std::string hint_for_ending(const sandbox::Outcome& outcome) {
  switch (outcome.end) {
    case sandbox::End::exited:
      return "Find the check that made the program give up; main should return 0.";
    case sandbox::End::signalled:
      if (outcome.signal == SIGFPE) return "Look for an integer division or remainder by zero.";
      if (outcome.signal == SIGABRT) return "Look for a failed assert or an uncaught exception.";
      return "Look for a pointer that is unset, freed or meant for the device, or a huge local "
             "array.";
    case sandbox::End::cpu_limit:
      return "Look for a loop whose condition never becomes false.";
    case sandbox::End::idle_limit:
      return "The program waits for something that never comes, such as a key press or a lock.";
    case sandbox::End::memory_limit:
      return "Check the sizes that you allocate, and free what you allocate in a loop.";
    case sandbox::End::process_limit:
    case sandbox::End::thread_limit:
      return "Look for a loop that starts processes or threads without end.";
    default:
      return "Remove debugging output, and look for an endless loop that writes.";
  }
}

/// A program that gives up usually says why just before.
std::string last_words(const Execution& execution) {
  const std::vector<std::string_view> lines = split_lines(trim(execution.outcome.errors));
  if (!lines.empty()) return printable_line(lines.back());
  const std::vector<channel::LogLine>& logs = execution.transcript.logs;
  if (!logs.empty() && (logs.back().level == "ERROR" || logs.back().level == "FATAL")) {
    return printable_line(logs.back().text);
  }
  return {};
}

Finding ending_finding(const Execution& execution, bool answer_right) {
  const sandbox::Outcome& outcome = execution.outcome;
  Finding finding{.kind = sandbox::finding_kind(outcome.end),
                  .message = "the program " + sandbox::describe_end(outcome, execution.limits),
                  .hint = hint_for_ending(outcome)};
  if (answer_right) finding.message += " after giving the right answer";
  if (answer_right && outcome.end == sandbox::End::exited) {
    finding.severity = Severity::warning;
    finding.hint = "Return 0 from main when all went well.";
  } else if (const std::string words = last_words(execution);
             !words.empty() && !outcome.hit_limit()) {
    finding.message += fmt::format("; its last message was \"{}\"", words);
  }
  return finding;
}

/// These kinds are the judge's to give. From the program's process they could only be forged.
bool is_judges_kind(const Finding& finding) {
  return row_of(finding.kind).effect == Effect::about_answer;
}

}  // namespace

Execution run_command(const sandbox::Command& command) {
  Execution execution{.outcome = sandbox::run(command), .limits = command.limits};
  execution.transcript = channel::read_transcript(std::exchange(execution.outcome.channel, {}));
  return execution;
}

std::vector<Finding> findings_of(const Execution& execution, bool answer_right) {
  std::vector<Finding> findings = execution.transcript.findings;
  std::erase_if(findings, is_judges_kind);
  // The judge has read the same files, so what failed is the way the program asked for them.
  for (const channel::NamedRecord& record : execution.transcript.records) {
    const auto message = record.fields.find("message");
    if (record.name != "wb-data-error" || message == record.fields.end()) continue;
    findings.push_back({.kind = Kind::crash,
                        .message = "wbImport failed: " + message->second,
                        .hint = "Import each input with the index and type that the lab states."});
    return findings;
  }
  const bool reported_fault = std::ranges::any_of(
      findings, [](const Finding& finding) { return finding.severity == Severity::error; });
  const bool merely_exited = execution.outcome.end == sandbox::End::exited;
  if (!execution.outcome.succeeded() && !(answer_right && merely_exited && reported_fault)) {
    findings.push_back(ending_finding(execution, answer_right));
  }
  return findings;
}

std::string output_of(const Execution& execution) {
  std::string text;
  for (const channel::LogLine& line : execution.transcript.logs) {
    text += fmt::format("[{}] {}\n", line.level, line.text);
  }
  text += execution.outcome.output + execution.outcome.errors;
  if (text.size() > kOutputHeadBytes + kOutputTailBytes) {
    const size_t left_out = text.size() - kOutputHeadBytes - kOutputTailBytes;
    text.replace(kOutputHeadBytes, left_out,
                 fmt::format("\n[{} bytes left out]\n", with_commas(left_out)));
  }
  return text;
}

}  // namespace warpgrade::backend
