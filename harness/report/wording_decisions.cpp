// The part of wording.h that tells of people's decisions and the deadline.

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "report/wording.h"

namespace warpgrade::report {
namespace {

using model::format_points;

bool is_marked_late(const model::Submission& submission) {
  const bool has_time = submission.lateness && !submission.lateness->handed_in.empty();
  return submission.hand_in && submission.hand_in->marked_late && !has_time;
}

std::string describe_machine_score(const model::MachineScore& machine) {
  if (machine.status == model::Status::ungraded) return "ungraded";
  return fmt::format("{} / {}", format_points(machine.score), format_points(machine.max_score));
}

std::string describe_lateness(const model::Lateness& lateness) {
  if (lateness.handed_in.empty()) {
    return fmt::format("due {}; the time of handing in is unknown, so there is no penalty",
                       lateness.due);
  }
  return fmt::format("handed in {}, due {}: {}", lateness.handed_in, lateness.due,
                     lateness.days == 0 ? "in time" : counted(lateness.days, "day") + " late");
}

}  // namespace

std::string describe_change(const model::Change& change) {
  const std::string item = change.item.empty() ? "comment" : printable_line(change.item);
  const std::string reason = printable(change.reason);
  if (!change.to) return fmt::format("{}: {}", item, reason);
  return fmt::format("{}: {}{}{}", item, change.from ? format_points(*change.from) + " -> " : "",
                     format_points(*change.to), reason.empty() ? "" : " (" + reason + ")");
}

std::vector<std::string> describe_decisions(const model::Submission& submission) {
  std::vector<std::string> lines;
  if (submission.machine &&
      std::ranges::any_of(submission.changes,
                          [](const model::Change& change) { return change.to.has_value(); })) {
    lines.push_back("the machine's score: " + describe_machine_score(*submission.machine));
  }
  for (const model::Change& change : submission.changes) lines.push_back(describe_change(change));
  if (submission.lateness) lines.push_back(printable(describe_lateness(*submission.lateness)));
  if (is_marked_late(submission)) lines.emplace_back("Canvas marks this submission as late");
  for (const model::Item& item : submission.manual) {
    if (submission.status == model::Status::pending && item.verdict == model::Verdict::ungraded) {
      lines.push_back(fmt::format("{} is not marked yet", printable_line(item.name)));
    }
  }
  return lines;
}

std::vector<std::string> decision_labels(const model::Submission& submission) {
  std::vector<std::string> labels;
  if (submission.lateness && submission.lateness->days > 0) {
    labels.push_back(counted(submission.lateness->days, "day") + " late");
  }
  if (is_marked_late(submission)) labels.emplace_back("marked late");
  if (std::ranges::count(submission.changes, "due", &model::Change::item) > 0) {
    labels.emplace_back("extension");
  }
  const auto overrides = [](const model::Change& change) {
    return change.to && change.item != "late" && !change.item.starts_with("manual: ");
  };
  if (submission.machine && std::ranges::any_of(submission.changes, overrides)) {
    labels.push_back("adjusted from " + describe_machine_score(*submission.machine));
  }
  return labels;
}

}  // namespace warpgrade::report
