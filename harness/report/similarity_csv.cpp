// similarity.csv: pairs of students, the most alike first.

#include "report/format.h"
#include "report/spreadsheet.h"

namespace warpgrade::report {
namespace {

std::string similarity_csv(const model::Result& result) {
  std::vector<std::vector<std::string>> rows{{"first", "second", "percent", "identical"}};
  for (const model::SimilarPair& pair : result.similar) {
    rows.push_back({text_cell(pair.first), text_cell(pair.second),
                    model::format_points(100 * pair.similarity), pair.identical ? "yes" : "no"});
  }
  return spreadsheet(rows);
}

const Registration similarity_registration({
    .file = "similarity.csv",
    .of_result = similarity_csv,
    .applies = [](const model::Result& result) { return result.submissions.size() > 1; },
});

}  // namespace
}  // namespace warpgrade::report
