#include "term/adjustments.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "calendar/calendar.h"
#include "gradebook/layout.h"
#include "intake/names.h"
#include "report/wording.h"

namespace warpgrade::term {
namespace {

using gradebook::in_any_order;
using gradebook::squashed;

/// "leeann" for "Ann Lee", as in Canvas's download.
std::string last_name_first(const std::string& name) {
  const size_t blank = name.rfind(' ');
  return blank == std::string::npos ? ""
                                    : squashed(name.substr(blank) + ' ' + name.substr(0, blank));
}

/// Finds a submission by whatever people call its student.
class Directory {
 public:
  explicit Directory(const std::vector<model::Submission>& submissions) {
    for (const model::Submission& one : submissions) {
      ids_.push_back(one.id);
      by_id_[intake::plain_form(printable(one.id))].insert(&one);
      add({one.name, one.email, one.student_id}, one);
      add({one.id}, one);
      if (!one.hand_in) continue;
      for (const model::Person& member : one.hand_in->members) add(member, one);
    }
  }

  /// Null for nobody.
  const model::Submission* find(const std::string& typed) const {
    for (const auto& [index, key] : {std::pair(&by_id_, typed),
                                     {&others_, to_lower(typed)},
                                     {&others_, in_any_order(typed)},
                                     {&others_, squashed(typed)},
                                     {&others_, last_name_first(typed)}}) {
      const auto found = index->find(key);
      if (found == index->end()) continue;
      if (found->second.size() > 1) refuse_namesakes(typed, found->second);
      refuse_one_member(typed, **found->second.begin());
      return *found->second.begin();
    }
    return nullptr;
  }

  const std::vector<std::string>& ids() const { return ids_; }

 private:
  using Found = std::set<const model::Submission*>;

  void add(const model::Person& person, const model::Submission& submission) {
    // Filed under both keys, so that "A B" also finds its namesake "B A".
    for (const std::string& key : {in_any_order(person.name), squashed(person.name),
                                   to_lower(person.email), to_lower(person.number)}) {
      if (!key.empty()) others_[key].insert(&submission);
    }
  }

  [[noreturn]] static void refuse_namesakes(const std::string& typed, const Found& found) {
    std::vector<std::string> ids;
    ids.reserve(found.size());
    for (const model::Submission* one : found) ids.push_back("'" + printable_line(one->id) + "'");
    throw UsageError(fmt::format("'{}' matches {}: write one of these ids", printable_line(typed),
                                 intake::list_names(ids)));
  }

  static void refuse_one_member(const std::string& typed, const model::Submission& one) {
    if (!one.hand_in || one.hand_in->members.size() < 2) return;
    if (squashed(typed) == squashed(one.id) || squashed(typed) == squashed(one.name)) return;
    throw UsageError(fmt::format("'{}' is one member of a group, which has one grade: write '{}'",
                                 printable_line(typed), printable_line(one.id)));
  }

  std::vector<std::string> ids_;
  std::map<std::string, Found> by_id_;
  std::map<std::string, Found> others_;
};

std::string suggestion(const std::string& typed, const std::vector<std::string>& valid) {
  const std::optional<std::string> nearest = nearest_word(typed, valid);
  return nearest ? fmt::format("; did you mean '{}'?", printable_line(*nearest)) : "";
}

struct Target {
  std::string name;
  double maximum = 0;
};

Target target_named(const std::string& typed, const model::Result& result,
                    const model::Submission& submission) {
  double total = submission.max_score + submission.unmeasured_points;
  for (const model::ManualItem& item : result.manual) total += item.points;
  const std::string word = to_lower(typed);
  if (word == "total") return {word, total};
  if (word == "due" || word == "submitted") return {word};
  if (word.empty() || word == "comment") return {};

  std::vector<Target> all;
  for (const report::ScoredItem& scored : report::scored_items(submission)) {
    const bool is_test = scored.name == printable_line(scored.item->name);
    all.push_back({(is_test ? "test: " : "") + scored.name,
                   scored.item->max_score + scored.item->unmeasured_points});
  }
  for (const model::ManualItem& item : result.manual)
    all.push_back({"manual: " + item.name, item.points});
  std::vector<std::string> words{"total", "due", "submitted"};
  std::vector<Target> fitting;
  for (const Target& target : all) {
    words.push_back(target.name.substr(target.name.find(' ') + 1));
    if (typed == target.name) return target;
    if (squashed(typed) == squashed(words.back()) || squashed(typed) == squashed(target.name)) {
      fitting.push_back(target);
    }
  }
  if (fitting.size() == 1) return fitting.front();
  if (fitting.size() > 1) {
    throw UsageError(fmt::format("'{}' names two items: write '{}' or '{}'", printable_line(typed),
                                 fitting[0].name, fitting[1].name));
  }
  const std::string hint = suggestion(typed, words);
  throw UsageError(fmt::format("the lab has no item '{}'{}", printable_line(typed),
                               hint.empty() ? ", only " + intake::list_names(words, 40) : hint));
}

void check_value(const model::Adjustment& row, const Target& target, const model::Result& result) {
  if (row.value.empty()) return;
  if (target.name.empty()) {
    throw UsageError(
        fmt::format("the value '{}' needs an item, such as total", printable_line(row.value)));
  }
  if (target.name != "due" && target.name != "submitted") {
    points_in(row.value, target.maximum);
    return;
  }
  try {
    if (target.name == "submitted" && row.value.find(':') == std::string::npos) {
      throw calendar::BadTime("has no time of day");
    }
    calendar::parse_time(row.value, result.deadline ? result.deadline->zone : "UTC");
  } catch (const calendar::BadTime& bad) {
    throw UsageError(fmt::format("'{}' {}", printable_line(row.value), bad.what()));
  }
}

/// False for a row about a student of another shard.
bool resolve_row(model::Adjustment& row, const model::Result& result, const Directory& directory) {
  if (row.student.empty()) throw UsageError("the row names no student: write an id, a name or *");
  const bool everyone = row.student == "*";
  const model::Submission* one =
      everyone ? &result.submissions.front() : directory.find(row.student);
  if (one == nullptr && result.shard) return false;
  if (one == nullptr) {
    const std::string hint = suggestion(row.student, directory.ids());
    throw UsageError(fmt::format(
        "no student matches '{}'{}", printable_line(row.student),
        hint.empty()
            ? "; for one who sent nothing, grade the class with an empty folder of that name"
            : hint));
  }
  const Target target = target_named(row.item, result, *one);
  check_value(row, target, result);
  row.id = everyone ? "" : one->id;
  row.target = target.name;
  return true;
}

}  // namespace

double points_in(const std::string& value, double maximum) {
  const std::string shown = printable_line(value);
  if (value.starts_with('+') || value.starts_with('-')) {
    throw UsageError(
        fmt::format("'{}' looks like a change: write the points that are to count", shown));
  }
  const size_t end = std::min(value.find_first_not_of("0123456789.,"), value.size());
  const std::string number = value.substr(0, end);
  const std::string unit = to_lower(trim(std::string_view(value).substr(end)));
  const std::optional<double> read = gradebook::parse_points(number);
  if (!read || number.find_first_of(".,") != number.find_last_of(".,") ||
      !(unit.empty() || unit == "%" || unit == "points" || unit == "point" || unit == "pts")) {
    throw UsageError(fmt::format("'{}' is neither points nor a percentage", shown));
  }
  const double points = unit == "%" ? maximum * *read / 100 : *read;
  if (points > maximum + 1e-6) {
    throw UsageError(fmt::format("'{}' is more than the {} points there are", shown,
                                 model::format_points(maximum)));
  }
  return points;
}

void resolve_adjustments(model::Result& result, const std::string& origin) {
  if (result.adjustments.empty() || result.submissions.empty()) return;
  const Directory directory(result.submissions);
  std::vector<std::string> errors;
  std::vector<model::Adjustment> kept;
  std::map<std::pair<std::string, std::string>, model::Adjustment> values;
  for (model::Adjustment row : result.adjustments) {
    try {
      if (!resolve_row(row, result, directory)) continue;
      kept.push_back(row);
      if (row.value.empty()) continue;
      const model::Adjustment& first =
          values.emplace(std::pair(row.id, row.target), row).first->second;
      if (first.value != row.value) {
        throw UsageError(
            fmt::format("line {} gives another value for {}: keep one", first.line, row.target));
      }
    } catch (const UsageError& error) {
      errors.push_back(fmt::format("{}:{}: {}", origin, row.line, error.what()));
    }
  }
  if (!errors.empty()) throw UsageError(fmt::format("{}", fmt::join(errors, "\n")));
  result.adjustments = std::move(kept);
}

}  // namespace warpgrade::term
