// Writes grades and feedback into a copy of a gradebook.

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>

#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"
#include "formats/csv.h"
#include "gradebook/gradebook.h"
#include "gradebook/match.h"
#include "intake/names.h"
#include "report/feedback.h"

namespace warpgrade::gradebook {
namespace {

/// The instructor has to see to these rows one by one, unless a remark is about everyone.
constexpr size_t kMostNamed = 40;

/// For so long after we wrote a grade, whoever corrects it is taken to know what became of it.
constexpr calendar::Time kOneSitting = calendar::Time{15} * 60;

/// In the sheet's own style of decimals. Rounding never takes it past the maximum.
std::string grade_for(const model::Submission& submission, const Row& student) {
  const double maximum = parse_points(student.maximum).value_or(0);
  double points = submission.score;
  if (maximum > 0) {
    points =
        std::min(maximum * points / submission.max_score, std::floor(maximum * 100 + 1e-6) / 100);
  }
  std::string text = model::format_points(points);
  const size_t mark = student.maximum.find_last_of(".,");
  if (mark != std::string::npos) std::ranges::replace(text, '.', student.maximum[mark]);
  return text;
}

/// Equal for all spellings of one grade, and empty for none.
std::string grade_key(const std::string& cell) {
  const std::optional<double> points = parse_points(cell);
  if (points) return model::format_points(*points);
  return cell == "-" ? "" : cell;
}

/// Equal for a comment and what Moodle exports of it, which may have lost its tags and blanks.
std::string feedback_key(const std::string& cell) {
  std::string kept;
  bool in_tag = false;
  for (const unsigned char c : cell) {
    in_tag = c == '<' || (in_tag && c != '>');
    if (!in_tag && (std::isalnum(c) != 0 || c >= 0x80)) kept += static_cast<char>(c);
  }
  return kept.empty() ? "" : Hasher().add(kept).hex().substr(0, 16);
}

class Filler {
 public:
  Filler(const Gradebook& book, Ledger& ledger, const Times& times)
      : book_(book), layout_(book.layout), ledger_(ledger), times_(times) {
    for (const size_t row : layout_.kept_rows) rows_[row];
    rows_[layout_.header_row];
  }

  void remark(const std::string& what, const std::string& who) {
    remarks_[what].push_back("'" + who + "'");
  }

  void fill(const model::Submission& submission, const Row& student) {
    if (submission.status != model::Status::graded || submission.max_score <= 0) {
      const bool pending = submission.status == model::Status::pending;
      return remark(pending ? "left alone, as not yet marked" : "left alone, as ungraded",
                    student.name);
    }
    if (!student.locked.empty()) return remark("left alone, as " + student.locked, student.name);
    const std::string grade = grade_for(submission, student);
    const std::string earlier = grade_key(book_.sheet.cell(student.row, layout_.grade_column));
    const std::string cell = ledger_key(student, layout_.grade_column);
    if (!earlier.empty() && earlier != grade_key(grade) && !ledger_.wrote(cell, earlier)) {
      return remark(
          "kept a grade that was set in " + layout_.platform + " (empty its cell to replace it)",
          fmt::format("{}: {}, not {}", student.name, earlier, grade_key(grade)));
    }
    rows_[student.row][layout_.grade_column] = grade;
    ++filled_;
    // A person's grade that happens to equal ours stays theirs.
    const bool ours = earlier.empty() || ledger_.wrote(cell, earlier);
    const bool corrects = ours && record(student, cell, earlier, grade_key(grade));
    stamp(student, fill_feedback(submission, student) || corrects);
    if (corrects && layout_.modified_column) {
      remark("corrected, and dated so that Moodle takes it after the upload before", student.name);
    }
    add_cautions(submission, student);
  }

  Filled finish() {
    Filled out{book_.marked ? std::string(formats::kUtf8Mark) : "",
               fmt::format("filled in {} of {} grades under '{}' in the {} {}", filled_,
                           layout_.students.size(),
                           book_.sheet.cell(layout_.header_row, layout_.grade_column),
                           layout_.platform, layout_.called)};
    for (const auto& [row, changed] : rows_) {
      std::vector<std::string> cells;
      cells.reserve(layout_.kept_columns.size());
      for (const size_t column : layout_.kept_columns) {
        cells.push_back(changed.contains(column) ? changed.at(column)
                                                 : book_.sheet.text(row, column));
      }
      out.text += formats::csv_record(cells, book_.line_end);
    }
    for (const auto& [what, names] : remarks_) {
      out.warnings.push_back(fmt::format("{}: {}", what, intake::list_names(names, kMostNamed)));
    }
    return out;
  }

 private:
  std::string ledger_key(const Row& student, size_t column) const {
    return fmt::format("{} {}", student.number, book_.sheet.cell(layout_.header_row, column));
  }

  /// True if it corrects a value of ours that may have been uploaded since the export. Throws if
  /// that was long ago, since a person may have had their say after it.
  bool record(const Row& student, const std::string& cell, const std::string& exported,
              const std::string& value) {
    bool corrects = false;
    for (const calendar::Time written : ledger_.record(cell, exported, value, times_.now)) {
      if (times_.now - written <= kOneSitting) {
        corrects = true;
      } else if (written >= times_.exported) {
        throw UsageError(fmt::format(
            "the grade or comment of '{}' has changed, and {} is too old to show what has been "
            "uploaded or set in {} since: download it again",
            printable_line(student.name), book_.sheet.origin(), layout_.platform));
      }
    }
    return corrects;
  }

  /// True if it corrects a comment that the export does not show yet.
  bool fill_feedback(const model::Submission& submission, const Row& student) {
    if (!layout_.feedback_column) return false;
    const std::string cell = ledger_key(student, *layout_.feedback_column);
    const std::string earlier =
        feedback_key(book_.sheet.text(student.row, *layout_.feedback_column));
    const std::string comment = report::feedback_comment(submission);
    if (!earlier.empty() && earlier != feedback_key(comment) && !ledger_.wrote(cell, earlier)) {
      remark("kept a comment that was written in " + layout_.platform, student.name);
      return false;
    }
    rows_[student.row][*layout_.feedback_column] = comment;
    return record(student, cell, earlier, feedback_key(comment));
  }

  /// Moodle reads this cell with PHP's strtotime, which knows only English and the server's zone,
  /// and skips the row if the grade is newer. The time of the export still protects later changes.
  /// A correction must also get past our own earlier upload.
  void stamp(const Row& student, bool corrects) {
    if (!layout_.modified_column) return;
    const std::string cell = book_.sheet.cell(student.row, *layout_.modified_column);
    if (!corrects && (cell.empty() || cell == "-")) return;
    rows_[student.row][*layout_.modified_column] =
        calendar::format_time(corrects ? times_.now : times_.exported, "UTC");
  }

  void add_cautions(const model::Submission& submission, const Row& student) {
    const auto needs_a_look = [](const model::Speed& speed) {
      return !speed.flag.empty() && !speed.machine_score;
    };
    if (std::ranges::any_of(submission.speed, needs_a_look)) {
      remark("filled in without a flagged timing, which needs a look", student.name);
    }
    if (parse_points(student.maximum).value_or(0) == 0) {
      remark("not scaled, as the gradebook gives no maximum", student.name);
    } else if (submission.unmeasured_points > 0) {
      remark("scaled from the points that could be measured", student.name);
    }
  }

  const Gradebook& book_;
  const Layout& layout_;
  Ledger& ledger_;
  Times times_;
  std::map<size_t, std::map<size_t, std::string>> rows_;  ///< those that go back: their new cells
  std::map<std::string, std::vector<std::string>> remarks_;
  size_t filled_ = 0;
};

}  // namespace

Filled Gradebook::fill(const model::Result& result, Ledger& ledger, const Times& times) const {
  if (!result.only_cases.empty()) {
    throw UsageError(
        "a grading with --case gives no grades: run every case to fill in a gradebook");
  }
  const auto matches = match_students(result.submissions, layout);
  if (std::ranges::all_of(matches, &std::vector<size_t>::empty)) {
    throw UsageError(fmt::format(
        "no submission belongs to a student in {}: is it this assignment's?", sheet.origin()));
  }
  Filler filler(*this, ledger, times);
  std::vector<bool> matched(layout.students.size());
  for (size_t i = 0; i < matches.size(); ++i) {
    const model::Submission& submission = result.submissions[i];
    if (matches[i].empty()) filler.remark("not filled in, as no one row is theirs", submission.id);
    for (const size_t index : matches[i]) {
      matched[index] = true;
      filler.fill(submission, layout.students[index]);
    }
  }
  for (size_t index = 0; index < matched.size(); ++index) {
    if (!matched[index])
      filler.remark("left alone, with no submission", layout.students[index].name);
  }
  return filler.finish();
}

}  // namespace warpgrade::gradebook
