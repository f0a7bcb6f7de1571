#include "report/folder.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "model/json.h"
#include "report/feedback.h"
#include "report/github.h"
#include "report/grades_csv.h"
#include "report/gradescope.h"
#include "report/html.h"
#include "report/junit.h"

namespace warpgrade::report {

std::vector<std::string> file_stems(const model::Result& result) {
  // A character takes up to 4 of the 255 bytes that a name may have.
  constexpr size_t kLongestStem = 58;
  const auto unsafe = [](char c) {
    return std::string_view("/\\:*?\"<>|$`").find(c) != std::string_view::npos;
  };
  std::vector<std::string> stems;
  std::set<std::string> taken;
  for (const model::Submission& submission : result.submissions) {
    std::string wanted(trim(printable_line(submission.id, kLongestStem)));
    std::ranges::replace_if(wanted, unsafe, '_');
    if (wanted.empty() || wanted[0] == '.' || wanted[0] == '-') wanted.insert(0, "_");
    std::string stem = wanted;
    for (int copy = 2; !taken.insert(to_lower(stem)).second; ++copy) {
      stem = fmt::format("{}_{}", wanted, copy);
    }
    stems.push_back(stem);
  }
  return stems;
}

void write_report_folder(const model::Result& result, const fs::path& folder) {
  write_file(folder / "results.json", model::to_json(result));
  write_file(folder / "grades.csv", grades_csv(result));
  write_file(folder / "index.html", html_report(result));
  write_file(folder / "junit.xml", junit_xml(result));
  write_file(folder / "summary.md", github_summary(result));
  const std::vector<std::string> stems = file_stems(result);
  for (size_t i = 0; i < stems.size(); ++i) {
    const model::Submission& submission = result.submissions[i];
    write_file(folder / "feedback" / (stems[i] + ".txt"), feedback_text(result, submission));
    write_file(folder / "gradescope" / (stems[i] + ".json"), gradescope_json(submission));
  }
}

std::vector<std::string> stale_feedback(const model::Result& result, const fs::path& folder) {
  std::set<std::string> names;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder / "feedback", absent)) {
    if (entry.path().extension() == ".txt")
      names.insert("feedback/" + entry.path().filename().string());
  }
  for (const std::string& stem : file_stems(result)) names.erase("feedback/" + stem + ".txt");
  return {names.begin(), names.end()};
}

}  // namespace warpgrade::report
