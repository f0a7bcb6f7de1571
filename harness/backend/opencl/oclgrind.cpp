#include <fmt/core.h>

#include <algorithm>

#include "backend/tool_run.h"
#include "base/text.h"
#include "source/mend.h"

namespace warpgrade::backend {
namespace {

using source::contains;

class OclgrindReader {
 public:
  explicit OclgrindReader(SourceFiles sources) {
    for (const source::SourceFile& file : sources) {
      texts_.emplace_back(file.name, source::plain_source(file.bytes));
    }
  }

  std::optional<Finding> finding_of(const Message& message) const {
    const std::string_view title = message.title;
    Finding finding{.message = std::string(title.substr(0, title.find(" address 0x")))};
    if (title.starts_with("Invalid read") || title.starts_with("Invalid write") ||
        contains(title, "exceeds static array size")) {
      finding.kind = Kind::out_of_bounds;
    } else if (contains(title, "data race")) {
      finding.kind = contains(title, "local memory") ? Kind::shared_race : Kind::global_race;
    } else if (title.starts_with("Work-group divergence")) {
      finding.kind = Kind::divergent_barrier;
    } else if (contains(title, "not aligned") || title.starts_with("Unaligned")) {
      finding.kind = Kind::misaligned;
    } else if (contains(to_lower(title), "uninitialized")) {
      // Oclgrind also reports values that are only copied, such as a struct's padding.
      finding.kind = Kind::uninitialized_read;
      finding.severity = Severity::warning;
    } else if (contains(title, "OpenCL runtime error")) {
      // Its device's limits are not those of the driver that gave the answer.
      finding.kind = Kind::api_error;
      finding.severity = Severity::warning;
      finding.place = place_of(message.after("Function:"), 0);
      finding.message =
          fmt::format("{} failed with {}", message.after("Function:"), message.after("Error:"));
    } else {
      return std::nullopt;
    }
    if (!finding.message.starts_with("cl")) finding.message[0] = to_lower(title)[0];
    add_places(finding, message);
    return finding;
  }

 private:
  void add_places(Finding& finding, const Message& message) const {
    constexpr std::string_view kAtLine = "At line ";
    int accesses = 0;
    for (size_t i = 0; i < message.details.size(); ++i) {
      const std::string_view detail = message.details[i];
      if (const auto thread = triple_after(detail, "Local"); thread && !finding.thread) {
        finding.thread = {printable_line(message.after("Kernel:")),
                          triple_after(detail, "Group").value_or(std::array<uint32_t, 3>{}),
                          *thread};
      }
      if (!detail.starts_with(kAtLine) || i + 1 == message.details.size()) continue;
      const int line = std::atoi(std::string(detail.substr(kAtLine.size())).c_str());
      const Place place = place_of(message.details[i + 1], line);
      if (++accesses == 1) {
        finding.place = place;
      } else if (place.line > 0) {
        finding.related.push_back({place, "the other access"});
      }
    }
  }

  /// Oclgrind counts lines within the string that the program gave it, and quotes the line. That
  /// text is looked up: at the same number if the kernel has a file of its own, else the first
  /// match that is at least as far down.
  Place place_of(std::string_view quotation, int line_in_kernel) const {
    Place found;
    if (quotation.empty()) return found;
    for (const auto& [name, text] : texts_) {
      int number = 0;
      for (const std::string_view line : split_lines(text)) {
        if (++number < line_in_kernel || !contains(line, quotation)) continue;
        if (number == line_in_kernel) return {name, number};
        if (found.line == 0) found = {name, number};
      }
    }
    return found;
  }

  std::vector<std::pair<std::string, std::string>> texts_;
};

/// Failed calls go to standard error, among the program's own words, and not to the log.
std::string failed_calls_in(std::string_view errors) {
  std::string reports;
  bool in_report = false;
  for (const std::string_view line : split_lines(errors)) {
    in_report = line.starts_with("Oclgrind - OpenCL runtime error") ||
                (in_report && line.starts_with('\t'));
    if (in_report) reports.append(line).push_back('\n');
  }
  return reports;
}

}  // namespace

std::vector<Finding> read_oclgrind_log(std::string_view log, SourceFiles sources) {
  std::vector<Message> messages;
  for (const std::string_view line : split_lines(log)) {
    if (trim(line).empty()) continue;
    if (!line.starts_with('\t')) {
      messages.push_back({line});
    } else if (!messages.empty()) {
      messages.back().details.push_back(trim(line));
    }
  }
  const OclgrindReader reader(sources);
  std::vector<Finding> findings;
  for (const Message& message : messages) {
    if (auto finding = reader.finding_of(message)) add_or_count(findings, std::move(*finding));
  }
  // What a race or a stray read gave counts as unset too.
  if (has_errors(findings)) {
    std::erase_if(findings,
                  [](const Finding& each) { return each.kind == Kind::uninitialized_read; });
  }
  return findings;
}

Report check_with_oclgrind(const sandbox::Command& command, SourceFiles sources,
                           const Runner& run) {
  const compile::Arguments options{"--check-api", "--data-races", "--uninitialized",
                                   // One thread finds the same faults in the same order every time.
                                   "--num-threads", "1",
                                   // As generous as the drivers that run on processors.
                                   "--max-wgsize", "4096", "--local-mem-size", "4194304",
                                   "--constant-mem-size", "4194304"};
  const ToolRun result = run_under(*compile::find_oclgrind(), options, "--log", command, run);
  const std::string log = result.log + "\n" + failed_calls_in(result.outcome.errors);
  Report report{read_oclgrind_log(log, sources), result.gap};
  if (report.gap.empty() && contains(result.log, "OCLGRIND FATAL ERROR")) {
    report.gap = "it cannot run this kernel";
  } else if (report.gap.empty() && !result.outcome.succeeded()) {
    report.gap = "under it the program " + sandbox::describe_end(result.outcome, command.limits);
  }
  return report;
}

}  // namespace warpgrade::backend
