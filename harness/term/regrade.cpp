#include "term/regrade.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "report/wording.h"

namespace warpgrade::term {
namespace {

/// The machine's points for each item.
std::map<std::string, std::string> machine_points(const model::Submission& submission) {
  std::map<std::string, std::string> points;
  for (const auto& [name, item, explanation] : report::scored_items(submission)) {
    const bool measured =
        item->verdict == model::Verdict::passed || item->verdict == model::Verdict::failed;
    if (name.starts_with("manual: ")) {
      points[name] = model::format_points(item->max_score) + " points";
    } else if (measured) {
      points[name] =
          fmt::format("{}/{}", model::format_points(item->machine_score.value_or(item->score)),
                      model::format_points(item->max_score));
    } else {
      points[name] = model::name_of(item->verdict);
    }
  }
  return points;
}

std::vector<std::string> moved_items(const model::Submission& before,
                                     const model::Submission& after) {
  const std::map<std::string, std::string> was = machine_points(before);
  const std::map<std::string, std::string> is = machine_points(after);
  std::vector<std::string> moved;
  for (const auto& [name, points] : is) {
    const std::string earlier = was.contains(name) ? was.at(name) : "new";
    if (earlier != points) moved.push_back(fmt::format("{} {} -> {}", name, earlier, points));
  }
  for (const auto& [name, points] : was) {
    if (!is.contains(name)) moved.push_back(name + " was removed");
  }
  return moved;
}

/// The same decision, though the points that it started from may differ.
bool is_among(const model::Change& change, const std::vector<model::Change>& others) {
  return std::ranges::any_of(others, [&](const model::Change& other) {
    return other.item == change.item && other.reason == change.reason &&
           (other.to == change.to || change.item == "late");
  });
}

std::string why_moved(const model::Submission& before, const model::Submission& after,
                      const std::string& setting) {
  std::vector<std::string> reasons;
  if (const std::vector<std::string> items = moved_items(before, after); !items.empty()) {
    reasons.push_back(
        fmt::format("{} ({})", before.sources != after.sources ? "the submission changed" : setting,
                    fmt::join(items, ", ")));
  }
  for (const model::Change& change : after.changes) {
    if (!is_among(change, before.changes)) reasons.push_back(report::describe_change(change));
  }
  for (const model::Change& change : before.changes) {
    if (std::ranges::count(after.changes, change.item, &model::Change::item) == 0) {
      reasons.push_back(change.item == "late" ? "no longer late"
                                              : "withdrawn: " + report::describe_change(change));
    }
  }
  return reasons.empty() ? setting : fmt::format("{}", fmt::join(reasons, "; "));
}

}  // namespace

std::vector<model::Move> moves_between(const model::Result& earlier, const model::Result& later) {
  const int regrade = earlier.moves.empty() ? 1 : earlier.moves.back().regrade + 1;
  const char* setting = earlier.grader != later.grader           ? "Warpgrade changed"
                        : earlier.backend != later.backend       ? "the back end changed"
                        : earlier.lab_digest != later.lab_digest ? "the lab changed"
                                                                 : "it ran again";
  std::map<std::string, const model::Submission*> unseen;
  for (const model::Submission& submission : earlier.submissions)
    unseen[submission.id] = &submission;
  std::vector<model::Move> moves;
  for (const model::Submission& after : later.submissions) {
    const std::string to = model::describe_score(after);
    const auto before = unseen.extract(after.id);
    if (!before) {
      moves.push_back({regrade, after.id, "none", to, "a new submission"});
    } else if (const std::string from = model::describe_score(*before.mapped()); from != to) {
      moves.push_back({regrade, after.id, from, to, why_moved(*before.mapped(), after, setting)});
    }
  }
  for (const auto& [id, before] : unseen) {
    moves.push_back(
        {regrade, id, model::describe_score(*before), "none", "no longer in the class"});
  }
  return moves;
}

}  // namespace warpgrade::term
