#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "report/terminal_sections.h"
#include "report/terminal_source.h"

namespace warpgrade::report::terminal {
namespace {

constexpr size_t kMostFaultsShown = 20;
constexpr size_t kMostTestsNamed = 4;
constexpr size_t kLastOutputLines = 6;
constexpr size_t kLongestMessage = 1000;

/// "      = hint: ", and the column where its text starts.
size_t start_aside(Page& page, std::string_view label, Ink ink = Ink::bold) {
  page.put(std::string(kGutter, ' ') + "=", Ink::blue).put(" ");
  page.put(fmt::format("{}:", label), ink).put(" ");
  return kGutter + label.size() + 4;
}

void show_aside(Page& page, std::string_view label, std::string_view text, Ink ink = Ink::bold) {
  if (text.empty()) return;
  const size_t indent = start_aside(page, label, ink);
  page.flow(printable_line(text, kLongestMessage), indent).end_line();
}

void show_headline(Page& page, const model::Fault& fault, Ink ink) {
  if (!fault.place.file.empty()) page.put(describe_place(fault.place) + ":", Ink::bold).put(" ");
  page.put(fmt::format("{}[{}]:", model::name_of(fault.severity), name_of(fault.kind)), ink);
  page.put(" ").flow(printable_line(fault.message, kLongestMessage), 4, Ink::bold).end_line();
}

std::string describe_thread(const model::Fault& fault) {
  if (!fault.thread) return {};
  return fmt::format("{}, block ({}), thread ({})", fault.thread->kernel,
                     fmt::join(fault.thread->block, ", "), fmt::join(fault.thread->thread, ", "));
}

std::string describe_buffer(const model::Fault& fault) {
  if (!fault.buffer) return {};
  std::string text =
      fmt::format("{} of {}", fault.buffer->name, counted(fault.buffer->bytes, "byte"));
  const Place& place = fault.buffer->allocated_at;
  if (place.line > 0) text += fmt::format(", from {}:{}", place.file, place.line);
  return text;
}

std::string describe_occurrences(const model::Fault& fault, const model::Submission& submission) {
  if (fault.kind == Kind::compile_error) return {};
  const bool repeats = fault.count > std::max<size_t>(fault.tests.size(), 1);
  std::string times = repeats ? counted(fault.count, "time") : "";
  if (submission.tests.size() < 2 || fault.tests.empty()) return times;
  const size_t named = std::min(fault.tests.size(), kMostTestsNamed);
  std::string text = fmt::format("{}{}in {}", times, repeats ? ", " : "",
                                 fmt::join(fault.tests.begin(), fault.tests.begin() + named, ", "));
  if (named < fault.tests.size()) text += fmt::format(" and {} more", fault.tests.size() - named);
  return text;
}

/// What a program printed last often says why it stopped.
void show_last_output(Page& page, const model::Test& test) {
  std::vector<std::string_view> lines = split_lines(trim(test.output));
  if (lines.empty()) return;
  start_aside(page, "its output ended");
  page.end_line();
  for (size_t i = lines.size() - std::min(lines.size(), kLastOutputLines); i < lines.size(); ++i) {
    page.put(std::string(kGutter + 4, ' ') + "> ", Ink::dim);
    page.put(printable_line(lines[i], 150), Ink::dim).end_line();
  }
}

void show_fault(Page& page, const model::Fault& fault, const model::Submission& submission) {
  const Ink ink = fault.severity == Severity::error ? Ink::red : Ink::yellow;
  show_headline(page.gap(), fault, ink);

  const bool exact = fault.kind == Kind::compile_error;
  std::vector<Mark> marks{{fault.place, "", ink, '^', exact}};
  if (fault.kind == Kind::wrong_answer) marks.front().label = "handed in here";
  for (const Related& related : fault.related) {
    marks.push_back({related.place, printable_line(related.note), Ink::blue, '-', exact});
  }
  show_marks(page, submission, fault.place.file, marks);
  for (const Related& related : fault.related) {
    if (source_line(submission, related.place)) continue;
    const std::string place = describe_place(related.place);
    show_aside(page, "note", place.empty() ? related.note : place + ": " + related.note);
  }
  show_aside(page, "kernel", describe_thread(fault));
  show_aside(page, "memory", describe_buffer(fault));
  show_aside(page, "seen", describe_occurrences(fault, submission));

  const auto test = std::ranges::find_if(submission.tests, [&](const model::Test& candidate) {
    return !fault.tests.empty() && candidate.name == fault.tests.front();
  });
  const bool has_test = test != submission.tests.end() && fault.kind != Kind::compile_error;
  const bool stopped = fault.kind == Kind::no_output || fault.kind == Kind::crash;
  if (has_test && stopped && !page.style().output) show_last_output(page, *test);
  show_aside(page, "hint", fault.hint, Ink::cyan);
  if (has_test && !test->rerun.empty() && fault.severity == Severity::error &&
      submission.tests.size() > 1) {
    start_aside(page, "rerun");
    page.put(test->rerun).end_line();  // never wrapped, so that it can be copied
  }
}

}  // namespace

void show_faults(Page& page, const model::Submission& submission) {
  const size_t shown = std::min(submission.findings.size(), kMostFaultsShown);
  std::set<Kind> explained;
  for (size_t i = 0; i < shown; ++i) {
    const model::Fault& fault = submission.findings[i];
    show_fault(page, fault, submission);
    if (explained.insert(fault.kind).second) {
      show_aside(page, "learn", fmt::format("grade explain {}", name_of(fault.kind)));
    }
  }
  if (shown == submission.findings.size()) return;
  page.gap().put(
      fmt::format("{} more not shown; --json lists them all.", submission.findings.size() - shown),
      Ink::dim);
  page.end_line();
}

}  // namespace warpgrade::report::terminal
