#include "cli/decisions.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "cli/gradebook_file.h"
#include "model/json.h"
#include "term/adjustments.h"
#include "term/decide.h"
#include "term/regrade.h"

namespace warpgrade::cli {
namespace {

std::optional<std::vector<model::Adjustment>> adjustments_in(const fs::path& folder) {
  const fs::path file = folder / term::kAdjustmentsFile;
  std::error_code ignored;
  if (!fs::exists(fs::symlink_status(file, ignored))) return std::nullopt;
  store::protect_input(file);
  return term::read_adjustments(read_file(file), file.string());
}

std::string history_file(int regrade) { return fmt::format("history/results-{}.json", regrade); }

bool say_the_same(const model::Adjustment& a, const model::Adjustment& b) {
  return std::tie(a.student, a.item, a.value, a.comment) ==
         std::tie(b.student, b.item, b.value, b.comment);
}

/// A grading without --gradebook must not forgive everyone's lateness, or split up the groups.
void keep_gradebook_facts(model::Result& result, const model::Result& earlier) {
  std::map<std::string, const model::Submission*> known;
  for (const model::Submission& one : earlier.submissions) {
    if (one.hand_in && !one.hand_in->gradebook.empty()) known[one.id] = &one;
  }
  for (model::Submission& one : result.submissions) {
    if (!one.hand_in || !one.hand_in->gradebook.empty() || !known.contains(one.id)) continue;
    const model::Submission& before = *known.at(one.id);
    if (before.student_id != one.student_id) continue;
    one.hand_in->gradebook = before.hand_in->gradebook;
    one.hand_in->group = before.hand_in->group;
    one.hand_in->members = before.hand_in->members;
    one.hand_in->may_be_in_group = before.hand_in->may_be_in_group;
    one.hand_in->extended_to = before.hand_in->extended_to;
    if (before.hand_in->time.empty() || before.sources != one.sources) continue;
    one.hand_in->time = before.hand_in->time;
    one.hand_in->time_from = before.hand_in->time_from;
  }
}

}  // namespace

void check_adjustments_file(const FileReportArguments& arguments) {
  if (arguments.out) adjustments_in(*arguments.out);
}

std::vector<std::string> decide_stored(model::Result& result, const fs::path& file) {
  const fs::path folder = file.parent_path();
  if (file.filename() == "results.json") {
    if (auto rows = adjustments_in(folder)) {
      result.adjustments = std::move(*rows);
    } else if (result.adjustments_beside && fs::exists(folder / "grades.csv")) {
      result.adjustments.clear();
    }
  }
  result.adjustments_beside = false;
  return term::decide(result, (folder / term::kAdjustmentsFile).string());
}

void decide_for_delivery(model::Result& result, const std::optional<model::Result>& earlier,
                         const FileReportArguments& arguments, FileRemarks& remarks) {
  if (earlier) keep_gradebook_facts(result, *earlier);
  if (arguments.gradebook) open_gradebook(result.lab, arguments).describe(result);
  if (earlier && !earlier->adjustments_beside && result.adjustments.empty()) {
    result.adjustments = earlier->adjustments;
  }
  const std::string file = (fs::path(arguments.out.value_or("")) / term::kAdjustmentsFile).string();
  if (auto rows = arguments.out ? adjustments_in(*arguments.out) : std::nullopt) {
    const size_t dropped =
        std::ranges::count_if(result.adjustments, [&](const model::Adjustment& row) {
          return std::ranges::none_of(
              *rows, [&](const model::Adjustment& own) { return say_the_same(row, own); });
        });
    if (dropped > 0) {
      remarks.warnings.push_back(
          fmt::format("{} counts alone, and lacks {} that came with the result", file,
                      counted(dropped, "adjustment")));
    }
    result.adjustments = std::move(*rows);
    result.adjustments_beside = true;
  }
  // Scores from some of the cases are no grades, and the rows may be about the others.
  if (!result.only_cases.empty()) {
    result.adjustments.clear();
    result.manual.clear();
    result.deadline.reset();
  }
  std::ranges::move(term::decide(result, file), std::back_inserter(remarks.warnings));
}

bool note_regrade(model::Result& result, const model::Result& earlier, store::OutputFolder& folder,
                  FileRemarks& remarks) {
  constexpr size_t kMostTold = 20;
  if (!result.only_cases.empty() || !earlier.only_cases.empty()) return true;
  std::vector<model::Move> moves = term::moves_between(earlier, result);
  // The students of a further shard are not new.
  if (earlier.shard)
    std::erase_if(moves, [](const model::Move& move) { return move.from == "none"; });
  result.moves = earlier.moves;
  if (moves.empty()) return false;
  // The history outlives a results.json that was removed.
  int regrade = moves.front().regrade;
  while (fs::exists(folder.path() / history_file(regrade))) ++regrade;
  for (model::Move& move : moves) move.regrade = regrade;
  result.moves.insert(result.moves.end(), moves.begin(), moves.end());
  const std::string kept = history_file(regrade);
  folder.add_record(kept, model::to_json(earlier));
  for (size_t i = 0; i < moves.size() && i < kMostTold; ++i) {
    remarks.notes.push_back(printable_line(fmt::format("{} moved from {} to {}: {}", moves[i].id,
                                                       moves[i].from, moves[i].to, moves[i].why),
                                           300));
  }
  remarks.notes.push_back(
      fmt::format("{} moved, as {} lists; the earlier result is {}", counted(moves.size(), "grade"),
                  (folder.path() / "regrades.csv").string(), (folder.path() / kept).string()));
  return true;
}

void forget_absent_students(model::Result& result) {
  std::set<std::string> ids{""};
  for (const model::Submission& submission : result.submissions) ids.insert(submission.id);
  std::erase_if(result.adjustments,
                [&](const model::Adjustment& row) { return !ids.contains(row.id); });
  std::erase_if(result.moves, [&](const model::Move& move) { return !ids.contains(move.id); });
  std::erase_if(result.similar, [&](const model::SimilarPair& pair) {
    return !ids.contains(pair.first) || !ids.contains(pair.second);
  });
  result.adjustments_beside = false;
}

}  // namespace warpgrade::cli
