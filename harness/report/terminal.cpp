#include "report/terminal.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "report/terminal_sections.h"
#include "report/wording.h"

namespace warpgrade::report {
namespace terminal {
namespace {

using model::format_points;
using model::Verdict;

Cell verdict_cell(const model::Item& item) {
  if (item.machine_score) return {"set", Ink::cyan};
  switch (item.verdict) {
    case Verdict::passed:
      return item.score < item.max_score ? Cell{"part", Ink::yellow} : Cell{"pass", Ink::green};
    case Verdict::failed:
      return {"FAIL", Ink::red};
    case Verdict::skipped:
      return {"skip", Ink::dim};
    default:
      return {"ungraded", Ink::yellow};
  }
}

Row item_row(const model::Item& item, const std::string& name, std::string note) {
  const bool skipped = item.verdict == Verdict::skipped && !item.machine_score;
  if (skipped) note = fmt::format("not measured: {}", note);
  const std::string earned =
      item.verdict == Verdict::passed || item.verdict == Verdict::failed || item.machine_score
          ? format_points(item.score)
          : "-";
  const double offered = skipped ? item.unmeasured_points : item.max_score;
  return {
      verdict_cell(item),
      {name, skipped ? Ink::dim : Ink::plain},
      {fmt::format("{}/{}", earned, format_points(offered)), skipped ? Ink::dim : Ink::plain, true},
      {std::move(note), Ink::dim}};
}

/// "356 us, 3,020 GB/s", or whichever of the two is known.
std::string time_and_rate(std::optional<double> seconds, std::optional<double> rate,
                          const std::string& unit) {
  std::vector<std::string> parts;
  if (seconds) parts.push_back(format_seconds(*seconds));
  if (rate) {
    parts.push_back(fmt::format(
        "{} {}", *rate < 100 ? fmt::format("{:.3g}", *rate) : with_commas(std::llround(*rate)),
        unit));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

void add_speed_rows(std::vector<Row>& rows, const model::Speed& speed) {
  const std::string kernels = "kernels: " + time_and_rate(speed.seconds, speed.rate, speed.unit);
  const std::string problem = speed.flag.empty() ? speed.note : "flagged: " + speed.flag;
  rows.push_back(item_row(speed, "speed: " + speed.name,
                          problem.empty() && speed.seconds ? kernels : problem));
  if (!speed.seconds) return;

  const auto add = [&](std::string text) {
    rows.push_back({{}, {}, {}, {std::move(text), Ink::dim}});
  };
  if (!problem.empty()) add(kernels);
  if (speed.spread)
    add(fmt::format("median of {} runs, spread {:.1f}%", speed.runs, *speed.spread * 100));
  if (speed.baseline_seconds) {
    add(fmt::format("{}: {}; yours has {:.0f}% of its speed",
                    speed.baseline_name.empty() ? "baseline" : speed.baseline_name,
                    time_and_rate(speed.baseline_seconds, speed.baseline_rate, speed.unit),
                    100 * *speed.baseline_seconds / *speed.seconds));
  }
  if (speed.limit_rate) add("the card's limit: " + time_and_rate({}, speed.limit_rate, speed.unit));
  if (speed.copy_seconds > 0) {
    std::string copies = "copies: " + format_seconds(*speed.copy_seconds);
    if (speed.to_device_rate) copies += fmt::format(", {:.3g} GB/s in", *speed.to_device_rate);
    if (speed.to_host_rate) copies += fmt::format(", {:.3g} GB/s out", *speed.to_host_rate);
    add(std::move(copies));
  }
  if (speed.cpu_seconds) add("CPU reference: " + format_seconds(*speed.cpu_seconds));
}

void show_items(Page& page, const model::Submission& submission) {
  std::vector<Row> rows;
  rows.reserve(submission.tests.size());
  for (const model::Test& test : submission.tests) {
    rows.push_back(item_row(test,
                            test.secret && test.name.find("secret") == std::string::npos
                                ? test.name + " (secret)"
                                : test.name,
                            test.note));
  }
  for (const model::Rule& rule : submission.rules) {
    rows.push_back(item_row(rule, "rule: " + rule.name, rule.note));
  }
  for (const model::Speed& speed : submission.speed) add_speed_rows(rows, speed);
  for (const model::Item& item : submission.manual) {
    rows.push_back(item_row(item, "manual: " + item.name, item.note));
    if (item.verdict == Verdict::ungraded) rows.back().front().text = "wait";
  }
  page.gap().table(rows);
}

void show_missed_rules(Page& page, const model::Submission& submission) {
  for (const model::Rule& rule : submission.rules) {
    if (rule.verdict != Verdict::failed || rule.hint.empty()) continue;
    page.gap().put(fmt::format("missed[{}]:", rule.name), Ink::yellow).put(" ");
    page.flow(rule.description, 4, Ink::bold).end_line();
    page.put("      =", Ink::blue).put(" hint:", Ink::cyan).put(" ").flow(rule.hint, 14).end_line();
  }
}

void show_outputs(Page& page, const model::Submission& submission) {
  for (const model::Test& test : submission.tests) {
    if (trim(test.output).empty()) continue;
    page.gap().put("Output", Ink::bold).put(fmt::format(" ({})", test.name), Ink::dim).end_line();
    for (const std::string_view line : split_lines(test.output)) {
      page.put("  > ", Ink::dim).put(line).end_line();
    }
  }
}

/// Those of the test that moved most data: the small ones measure only overhead.
void show_timers(Page& page, const model::Result& result, const model::Submission& submission) {
  const auto weight = [](const model::Test& test) {
    return test.profile ? test.profile->transfers.bytes_to_device : UINT64_MAX;
  };
  const model::Test* largest = nullptr;
  for (const model::Test& test : submission.tests) {
    if (test.timers.empty()) continue;
    if (largest == nullptr || weight(test) >= weight(*largest)) largest = &test;
  }
  if (largest == nullptr) return;
  const char* caveat = result.backend == "cpu" ? "; the virtual GPU's times, not a real one's" : "";
  page.gap().put("Timers", Ink::bold);
  page.put(fmt::format(" ({}{})", largest->name, caveat), Ink::dim).end_line();
  std::vector<Row> rows;
  rows.reserve(largest->timers.size());
  for (const model::Timer& timer : largest->timers) {
    rows.push_back({{format_seconds(timer.seconds), Ink::plain, true},
                    {printable_line(timer.kind, 20), Ink::dim},
                    {printable_line(timer.label, 100)}});
  }
  page.table(rows);
}

void show_notes(Page& page, const model::Submission& submission) {
  std::vector<std::string> notes = submission.notes;
  if (submission.findings_from == "compute-sanitizer" || submission.findings_from == "oclgrind") {
    notes.push_back(fmt::format("The findings come from {}.", submission.findings_from));
  } else if (submission.findings_from == "none" &&
             std::ranges::any_of(submission.tests, &model::Test::output_right)) {
    notes.emplace_back("Only the answers were checked: no tool here can look inside the kernels.");
  }
  if (!notes.empty()) page.gap();
  for (const std::string& note : notes)
    page.put("note:", Ink::cyan).put(" ").flow(note, 6).end_line();
}

std::string count_faults(const model::Submission& submission) {
  const size_t errors =
      std::ranges::count(submission.findings, Severity::error, &model::Fault::severity);
  const size_t warnings = submission.findings.size() - errors;
  const std::string text = errors == 0 ? "no errors" : counted(errors, "error");
  return warnings == 0 ? text : fmt::format("{}, {}", text, counted(warnings, "warning"));
}

void show_score(Page& page, const model::Result& result, const model::Submission& submission) {
  page.gap();
  for (const std::string& line : describe_decisions(submission)) page.flow(line, 4).end_line();
  page.gap();
  const Ink ink = model::is_clean(submission) ? Ink::green : Ink::red;
  if (submission.status == model::Status::ungraded) {
    page.put("Ungraded:", Ink::yellow).put(" ").flow(submission.reason, 10).end_line();
    if (!result.lab.empty()) page.put("This is not a zero: no points were taken away.").end_line();
    return;
  }
  if (result.lab.empty()) {
    page.put(submission.id + ":", Ink::bold).put(" ").put(count_faults(submission), ink);
    page.put(fmt::format(" on the {}", result.device), Ink::dim).end_line();
    return;
  }
  const auto passed = std::ranges::count(submission.tests, Verdict::passed, &model::Test::verdict);
  const auto failed = std::ranges::count(submission.tests, Verdict::failed, &model::Test::verdict);
  std::string summary = fmt::format("{} of {} passed; {}", passed, counted(passed + failed, "test"),
                                    count_faults(submission));
  if (submission.unmeasured_points > 0) {
    summary += fmt::format("; {} more points not measured here",
                           format_points(submission.unmeasured_points));
  }
  const bool pending = submission.status == model::Status::pending;
  page.put(
      fmt::format(
          "{}: {}/{}", pending ? "Pending, with so far" : "Score", format_points(submission.score),
          format_points(pending ? model::marked_maximum(submission) : submission.max_score)),
      ink);
  page.put("  ").flow(summary, 7, Ink::dim).end_line();
}

}  // namespace

void show_heading(Page& page, const model::Result& result, const std::string& subject) {
  page.put(result.title.empty() || result.title == result.lab
               ? result.lab
               : fmt::format("{}: {}", result.lab, result.title),
           Ink::bold);
  const std::string device = result.device.empty() ? "" : fmt::format(" on the {}", result.device);
  page.end_line().flow(fmt::format("{}{} ({} back end)", subject, device, result.backend), 2,
                       Ink::dim);
  page.end_line();
}

}  // namespace terminal

std::string terminal_report(const model::Result& result, const model::Submission& submission,
                            const TerminalStyle& style) {
  terminal::Page page(style);
  if (!result.lab.empty()) {
    terminal::show_heading(page, result, submission.name.empty() ? submission.id : submission.name);
    terminal::show_items(page, submission);
  }
  if (style.output) terminal::show_outputs(page, submission);
  terminal::show_faults(page, submission);
  terminal::show_missed_rules(page, submission);
  if (style.profile) terminal::show_profile(page, submission);
  terminal::show_timers(page, result, submission);
  terminal::show_notes(page, submission);
  terminal::show_score(page, result, submission);
  return page.text();
}

}  // namespace warpgrade::report
