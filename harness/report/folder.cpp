#include "report/folder.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/hash.h"
#include "base/text.h"
#include "model/json.h"
#include "report/format.h"

namespace warpgrade::report {

std::vector<std::string> file_stems(const model::Result& result) {
  // A character takes up to 4 of the 255 bytes that a name may have.
  constexpr size_t kLongestStem = 58;
  const auto unsafe = [](char c) {
    return std::string_view("/\\:*?\"<>|$`").find(c) != std::string_view::npos;
  };
  std::vector<std::string> stems;
  std::map<std::string, int> wanted_by;
  for (const model::Submission& submission : result.submissions) {
    std::string wanted(trim(printable_line(submission.id, kLongestStem)));
    std::ranges::replace_if(wanted, unsafe, '_');
    if (wanted.empty() || wanted[0] == '.' || wanted[0] == '-') wanted.insert(0, "_");
    ++wanted_by[to_lower(wanted)];
    stems.push_back(wanted);
  }
  // A name goes to the student whose id it is. The others get a mark made from their id, where a
  // number might be a third student's name, or change hands in the next grading.
  std::set<std::string> taken;
  std::vector<size_t> others;
  for (size_t i = 0; i < stems.size(); ++i) {
    const bool theirs = stems[i] == result.submissions[i].id || wanted_by[to_lower(stems[i])] == 1;
    if (!theirs || !taken.insert(to_lower(stems[i])).second) others.push_back(i);
  }
  for (const size_t i : others) {
    const std::string wanted = stems[i];
    Hasher mark;
    do {
      stems[i] = fmt::format("{}~{:.6}", wanted, mark.add(result.submissions[i].id).hex());
    } while (!taken.insert(to_lower(stems[i])).second);
  }
  return stems;
}

void add_reports(const model::Result& result, store::OutputFolder& folder) {
  folder.add_record("results.json", model::to_json(result));
  const std::vector<std::string> stems = file_stems(result);
  for (const Format& format : all_formats()) {
    if (format.file.empty() || (format.applies != nullptr && !format.applies(result))) continue;
    const size_t star = format.file.find('*');
    if (star == std::string::npos) {
      folder.add(format.file, format.of_result(result));
      continue;
    }
    for (size_t i = 0; i < stems.size(); ++i) {
      folder.add(std::string(format.file).replace(star, 1, stems[i]),
                 format.of_student(result, result.submissions[i]));
    }
    folder.remove_stale(fs::path(format.file).parent_path());
  }
}

void write_report_folder(const model::Result& result, const fs::path& folder) {
  store::OutputFolder output(folder);
  add_reports(result, output);
  output.commit().throw_if_failed();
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
