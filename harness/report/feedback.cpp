#include "report/feedback.h"

#include "base/text.h"
#include "report/format.h"
#include "report/github.h"
#include "report/terminal.h"
#include "report/wording.h"

namespace warpgrade::report {
namespace {

/// Look-alikes in place of entities, so that the text comes back unchanged in a later export. PHP's
/// CSV reader takes a backslash for an escape.
std::string comment_paragraph(std::string_view line) {
  constexpr size_t kLongestLine = 2000;
  std::string text;
  for (const char c : printable_line(line, kLongestLine)) {
    if (c == '>' && text.ends_with('-')) {
      text.replace(text.size() - 1, 1, "\u2192");
      continue;
    }
    text += c == '<'    ? "\u2039"
            : c == '>'  ? "\u203A"
            : c == '&'  ? "\uFF06"
            : c == '\\' ? "\u2216"
                        : std::string(1, c);
  }
  return "<p>" + text + "</p>";
}

const Registration feedback_registration({.file = "feedback/*.txt", .of_student = feedback_text});

}  // namespace

std::string feedback_comment(const model::Submission& submission) {
  constexpr size_t kMostFaults = 3;
  const model::Submission shown = model::withhold_secrets(submission);
  std::string html = comment_paragraph("Score: " + describe_score(shown));
  for (const std::string& line : describe_decisions(shown)) html += comment_paragraph(line);
  for (size_t i = 0; i < shown.findings.size() && i < kMostFaults; ++i) {
    if (shown.findings[i].severity != Severity::error) continue;
    const std::string fault = describe_fault(shown.findings[i]);
    html += comment_paragraph(fault.substr(0, fault.find('\n')));
  }
  for (const model::Rule& rule : shown.rules) {
    if (rule.score < rule.max_score) html += comment_paragraph("missed " + rule.name);
  }
  return html;
}

std::string feedback_text(const model::Result& result, const model::Submission& submission) {
  return without_workflow_commands(
      terminal_report(result, model::withhold_secrets(submission), {.width = 100}));
}

}  // namespace warpgrade::report
