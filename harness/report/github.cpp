#include "report/github.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/text.h"
#include "report/format.h"
#include "report/wording.h"

namespace warpgrade::report {
namespace {

/// GitHub drops a summary of more than 1 MiB whole.
constexpr size_t kMostSummaryBytes = 900'000;

std::string percent_encoded(std::string_view text, std::string_view special) {
  std::string out;
  for (const char c : without_workflow_commands(printable(text))) {
    const bool plain = special.find(c) == std::string_view::npos;
    out += plain ? std::string(1, c) : fmt::format("%{:02X}", c);
  }
  return out;
}

std::string annotation(std::string_view level, const Place& place, std::string_view title,
                       std::string_view message) {
  const auto property = [](std::string_view text) { return percent_encoded(text, "%\r\n:,"); };
  std::string where;
  if (!place.file.empty()) where += fmt::format("file={},", property(place.file));
  if (!place.file.empty() && place.line > 0) where += fmt::format("line={},", place.line);
  return fmt::format("::{} {}title={}::{}\n", level, where, property(title),
                     percent_encoded(message, "%\r\n"));
}

std::string annotate_submission(const model::Submission& submission, const std::string& folder) {
  std::string commands;
  for (const model::Fault& fault : submission.findings) {
    Place place = fault.place;
    if (!place.file.empty() && !folder.empty()) place.file = folder + '/' + place.file;
    commands += annotation(model::name_of(fault.severity), place, warpgrade::name_of(fault.kind),
                           fault.message + describe_fault_details(fault));
  }
  return commands;
}

/// Any ASCII punctuation may be escaped in Markdown, which also stops links and mentions.
std::string markdown_text(std::string_view text) {
  constexpr size_t kLongestText = 600;
  std::string out;
  for (const char c : printable_line(text, kLongestText)) {
    if (c == '<' || c == '>' || c == '&') {
      out += fmt::format("&#{};", static_cast<int>(c));
      continue;
    }
    const bool harmless = std::string_view(",;'\"/%=?-").find(c) != std::string_view::npos;
    if (std::ispunct(static_cast<unsigned char>(c)) && !harmless) out += '\\';
    out += c;
  }
  return out;
}

std::string_view verdict_mark(model::Verdict verdict) {
  if (verdict == model::Verdict::passed) return "✅";
  return verdict == model::Verdict::failed ? "❌" : "➖";
}

std::vector<std::string> submission_summary(const model::Submission& submission) {
  std::vector<std::string> lines{
      fmt::format(
          "**{}** {}\n", describe_score(submission),
          submission.status == model::Status::ungraded ? markdown_text(submission.reason) : ""),
      "| | Test | Points | Note |", "|---|---|--:|---|"};
  for (const auto& [name, item, explanation] : scored_items(submission)) {
    lines.push_back(fmt::format("| {} | {} | {} / {} | {} |", verdict_mark(item->verdict),
                                markdown_text(name), model::format_points(item->score),
                                model::format_points(item->max_score), markdown_text(item->note)));
  }
  lines.emplace_back();
  for (const std::string& line : describe_decisions(submission))
    lines.push_back("- " + markdown_text(line));
  for (const model::Fault& fault : submission.findings) {
    lines.push_back(fmt::format("- **{}** {}", warpgrade::name_of(fault.kind),
                                markdown_text(describe_fault(fault))));
  }
  return lines;
}

std::string class_tally(const model::Result& result) {
  const auto graded =
      std::ranges::count(result.submissions, model::Status::graded, &model::Submission::status);
  return fmt::format("{} of {} graded, {} with full marks", graded, result.submissions.size(),
                     count_full_marks(result));
}

std::vector<std::string> class_summary(const model::Result& result) {
  std::vector<std::string> lines{class_tally(result) + "\n", "| Student | Score | Faults |",
                                 "|---|--:|---|"};
  for (const model::Submission& submission : result.submissions) {
    const model::Submission shown = model::withhold_secrets(submission);
    std::string remarks =
        shown.status == model::Status::ungraded ? shown.reason : error_kinds(shown);
    for (const std::string& line : describe_decisions(shown))
      remarks += (remarks.empty() ? "" : "; ") + line;
    lines.push_back(fmt::format("| {} | {} | {} |", markdown_text(shown.id), describe_score(shown),
                                markdown_text(remarks)));
  }
  return lines;
}

const Registration summary_registration({.file = "summary.md", .of_result = github_summary});

}  // namespace

std::string github_annotations(const model::Result& result, const std::string& folder) {
  const bool single = result.submissions.size() == 1;
  std::string commands;
  for (const model::Submission& submission : result.submissions) {
    const model::Submission shown = model::withhold_secrets(submission);
    if (single) commands += annotate_submission(shown, folder);
    if (shown.status == model::Status::ungraded) {
      commands += annotation("warning", {}, shown.id + " is ungraded", shown.reason);
    }
  }
  return commands +
         annotation("notice", {}, result.lab.empty() ? "Warpgrade" : result.lab,
                    single ? describe_score(result.submissions.front()) : class_tally(result));
}

std::string github_summary(const model::Result& result) {
  const std::vector<std::string> lines =
      result.submissions.size() == 1
          ? submission_summary(model::withhold_secrets(result.submissions.front()))
          : class_summary(result);
  std::string text =
      fmt::format("## {}\n\n", markdown_text(result.title.empty() ? result.lab : result.title));
  for (const std::string& line : lines) {
    if (text.size() > kMostSummaryBytes) return text + "\nThe rest is in results.json.\n";
    text += line + '\n';
  }
  return text;
}

std::string without_workflow_commands(std::string_view text) {
  // The runner obeys "::name" after leading white space, and the older "##[name]" anywhere.
  std::string out;
  bool line_start = true;
  for (size_t i = 0; i < text.size(); ++i) {
    const std::string_view rest = text.substr(i);
    const auto c = static_cast<unsigned char>(rest.front());
    out += rest.front();
    if ((line_start && rest.starts_with("::")) || rest.starts_with("##[")) out += ' ';
    // Bytes above ASCII may be white space too.
    line_start = c == '\n' || c == '\r' || (line_start && (std::isspace(c) != 0 || c >= 0x80));
  }
  return out;
}

}  // namespace warpgrade::report
