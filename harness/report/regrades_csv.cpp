// regrades.csv: every grade that a later run changed.

#include "report/format.h"
#include "report/spreadsheet.h"

namespace warpgrade::report {
namespace {

std::string regrades_csv(const model::Result& result) {
  // A spreadsheet would take "5 / 10" for a date.
  const auto grade_cell = [](std::string grade) {
    const size_t slash = grade.find('/');
    return text_cell(slash == std::string::npos ? grade : grade.replace(slash, 1, "of"));
  };
  std::vector<std::vector<std::string>> rows{{"regrade", "id", "from", "to", "why"}};
  for (const model::Move& move : result.moves) {
    rows.push_back({std::to_string(move.regrade), text_cell(move.id), grade_cell(move.from),
                    grade_cell(move.to), text_cell(move.why)});
  }
  return spreadsheet(rows);
}

const Registration regrades_registration({
    .file = "regrades.csv",
    .of_result = regrades_csv,
    .applies = [](const model::Result& result) { return !result.moves.empty(); },
});

}  // namespace
}  // namespace warpgrade::report
