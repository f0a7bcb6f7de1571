#include "term/decide.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "calendar/calendar.h"
#include "intake/names.h"
#include "term/adjustments.h"

namespace warpgrade::term {
namespace {

using model::Status;
using model::Verdict;

double to_hundredths(double points) { return std::round(points * 100) / 100; }

/// By the names that adjustments use.
std::vector<std::pair<std::string, model::Item*>> items_of(model::Submission& submission) {
  std::vector<std::pair<std::string, model::Item*>> items;
  const auto add = [&](const std::string& kind, auto& list) {
    for (model::Item& item : list) items.emplace_back(kind + printable_line(item.name), &item);
  };
  add("test: ", submission.tests);
  add("rule: ", submission.rules);
  add("speed: ", submission.speed);
  add("manual: ", submission.manual);
  return items;
}

void undo_decisions(model::Submission& submission) {
  submission.manual.clear();
  submission.changes.clear();
  submission.lateness.reset();
  for (const auto& [name, item] : items_of(submission)) {
    if (!item->machine_score) continue;
    item->score = *std::exchange(item->machine_score, std::nullopt);
    if (item->verdict == Verdict::skipped) std::swap(item->max_score, item->unmeasured_points);
  }
  if (const auto machine = std::exchange(submission.machine, std::nullopt)) {
    submission.status = machine->status;
    submission.score = machine->score;
    submission.max_score = machine->max_score;
    submission.unmeasured_points = machine->unmeasured_points;
  }
}

/// Decides one submission.
class Decider {
 public:
  /// Of two rows on one item, the later counts.
  Decider(const model::Result& result, model::Submission& submission,
          const std::vector<const model::Adjustment*>& rows)
      : result_(result), work_(submission) {
    for (const model::Adjustment* row : rows) {
      if (!row->value.empty()) {
        values_[row->target] = row;
      } else if (!row->comment.empty()) {
        comments_.push_back({shown_name(row->target), {}, {}, row->comment});
      }
    }
  }

  /// Returns what keeps the deadline from being applied, if anything does.
  std::string decide(bool with_deadline, const std::string& origin) {
    const model::MachineScore machine{work_.status, work_.score, work_.max_score,
                                      work_.unmeasured_points};
    for (const model::ManualItem& item : result_.manual) {
      work_.manual.push_back({.name = item.name,
                              .description = item.about,
                              .verdict = Verdict::ungraded,
                              .max_score = item.points,
                              .note = "not marked yet"});
      work_.max_score += item.points;
    }
    decide_items();
    const std::string trouble = with_deadline ? apply_deadline(*result_.deadline) : "";
    decide_total(origin);
    work_.changes.insert(work_.changes.end(), comments_.begin(), comments_.end());
    if (!work_.changes.empty() || !work_.manual.empty()) work_.machine = machine;
    return trouble;
  }

 private:
  static std::string shown_name(const std::string& target) {
    return target.starts_with("test: ") ? target.substr(6) : target;
  }

  const model::Adjustment* row_for(const std::string& target) const {
    return values_.contains(target) ? values_.at(target) : nullptr;
  }

  void override_item(const std::string& name, model::Item& item, const model::Adjustment& row) {
    const bool measured = item.verdict == Verdict::passed || item.verdict == Verdict::failed;
    if (item.verdict == Verdict::skipped) {
      work_.max_score += item.unmeasured_points;
      work_.unmeasured_points -= item.unmeasured_points;
      std::swap(item.max_score, item.unmeasured_points);
    }
    const double points =
        std::min(to_hundredths(points_in(row.value, item.max_score)), item.max_score);
    work_.changes.push_back({shown_name(name), measured ? std::optional(item.score) : std::nullopt,
                             points, row.comment});
    work_.score = to_hundredths(work_.score + points - item.score);
    if (name.starts_with("manual: ")) {
      item.verdict = points > 0 || item.max_score == 0 ? Verdict::passed : Verdict::failed;
      item.note = row.comment;
    } else {
      item.machine_score = item.score;
    }
    item.score = points;
  }

  void decide_items() {
    bool replaced_ungraded = false;
    bool left_ungraded = false;
    bool unmarked = false;
    for (const auto& [name, item] : items_of(work_)) {
      const model::Adjustment* row = row_for(name);
      if (row != nullptr) override_item(name, *item, *row);
      if (item->verdict != Verdict::ungraded) continue;
      (name.starts_with("manual: ") ? unmarked
       : row != nullptr             ? replaced_ungraded
                                    : left_ungraded) = true;
    }
    if (replaced_ungraded && !left_ungraded) work_.status = Status::graded;
    if (unmarked && work_.status == Status::graded) work_.status = Status::pending;
  }

  calendar::Time due_time(const model::Deadline& deadline) {
    calendar::Time due = calendar::parse_time(deadline.due, deadline.zone);
    std::string reason;
    if (const model::Adjustment* row = row_for("due")) {
      due = calendar::parse_time(row->value, deadline.zone);
      reason = row->comment;
      if (row->id.empty() && work_.hand_in && !work_.hand_in->extended_to.empty()) {
        due = std::max(due, calendar::parse_time(work_.hand_in->extended_to, deadline.zone));
      }
    } else {
      if (!work_.hand_in || work_.hand_in->extended_to.empty()) return due;
      const calendar::Time extended =
          calendar::parse_time(work_.hand_in->extended_to, deadline.zone);
      if (extended <= due) return due;
      due = extended;
      reason = "granted in " + work_.hand_in->gradebook;
    }
    add_time_change("due", due, reason);
    return due;
  }

  void add_time_change(const std::string& item, calendar::Time time, const std::string& reason) {
    work_.changes.push_back(
        {item,
         {},
         {},
         fmt::format("set to {}{}{}", calendar::format_time(time, result_.deadline->zone),
                     reason.empty() ? "" : ": ", reason)});
  }

  std::string apply_deadline(const model::Deadline& deadline) try {
    work_.lateness = {deadline.due};
    const calendar::Time due = due_time(deadline);
    work_.lateness->due = calendar::format_time(due, deadline.zone);
    const model::Adjustment* stated = row_for("submitted");
    if (stated == nullptr && (!work_.hand_in || work_.hand_in->time.empty())) {
      return work_.hand_in && work_.hand_in->marked_late ? "marked late by Canvas, but with no time"
                                                         : "no hand-in time is known";
    }
    const calendar::Time time = calendar::parse_time(
        stated != nullptr ? stated->value : work_.hand_in->time, deadline.zone);
    if (stated != nullptr) add_time_change("submitted", time, stated->comment);
    work_.lateness->handed_in = calendar::format_time(time, deadline.zone);
    // 23:59 is in time until the clock shows another minute.
    const calendar::Time minute = time - time % 60;
    if (minute - due <= deadline.grace_seconds) return "";
    work_.lateness->days = calendar::days_begun(due, minute, deadline.zone);
    if (work_.status == Status::ungraded || row_for("total") != nullptr) return "";
    const double share = std::min(deadline.most, deadline.per_day * work_.lateness->days);
    work_.lateness->penalty = std::min(work_.score, to_hundredths(share * work_.max_score));
    if (work_.lateness->penalty == 0) return "";
    const double before =
        std::exchange(work_.score, to_hundredths(work_.score - work_.lateness->penalty));
    work_.changes.push_back(
        {"late", before, work_.score, counted(work_.lateness->days, "day") + " late"});
    return "";
  } catch (const calendar::BadTime& bad) {
    return fmt::format("the platform's time {}", bad.what());
  }

  void decide_total(const std::string& origin) {
    const model::Adjustment* row = row_for("total");
    if (row == nullptr) return;
    double points = 0;
    try {
      points = std::min(to_hundredths(points_in(row->value, work_.max_score)), work_.max_score);
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("{}:{}: {}", origin, row->line, error.what()));
    }
    const bool had_score = work_.status == Status::graded;
    work_.changes.push_back(
        {"total", had_score ? std::optional(work_.score) : std::nullopt, points, row->comment});
    work_.score = points;
    work_.status = Status::graded;
  }

  const model::Result& result_;
  model::Submission& work_;
  std::map<std::string, const model::Adjustment*> values_;
  std::vector<model::Change> comments_;
};

}  // namespace

std::vector<std::string> decide(model::Result& result, const std::string& origin) {
  std::ranges::for_each(result.submissions, undo_decisions);
  resolve_adjustments(result, origin);
  std::map<std::string, std::vector<const model::Adjustment*>> rows;
  bool has_times = false;
  for (const model::Adjustment& row : result.adjustments) {
    rows[row.id].push_back(&row);
    has_times |= !row.value.empty() && (row.target == "due" || row.target == "submitted");
  }
  // Students who try their own work have handed nothing in.
  const bool handed_in =
      has_times || std::ranges::any_of(result.submissions, [](const model::Submission& one) {
        return one.hand_in.has_value();
      });
  std::map<std::string, std::vector<std::string>> troubles;
  for (model::Submission& submission : result.submissions) {
    std::vector<const model::Adjustment*> own = rows[""];
    own.insert(own.end(), rows[submission.id].begin(), rows[submission.id].end());
    const std::string trouble =
        Decider(result, submission, own).decide(result.deadline && handed_in, origin);
    if (!trouble.empty()) troubles[trouble].push_back("'" + printable_line(submission.id) + "'");
  }
  std::vector<std::string> warnings;
  warnings.reserve(troubles.size() + 1);
  for (const auto& [trouble, ids] : troubles) {
    warnings.push_back(fmt::format("no late penalty ({}): {}", trouble, intake::list_names(ids)));
  }
  if (has_times && !result.deadline) {
    warnings.push_back(origin + " gives times, which change nothing: the lab has no deadline");
  }
  return warnings;
}

}  // namespace warpgrade::term
