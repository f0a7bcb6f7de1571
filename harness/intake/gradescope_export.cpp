#include "intake/gradescope_export.h"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <map>

#include "base/error.h"
#include "base/text.h"
#include "intake/names.h"

namespace warpgrade::intake {
namespace {

/// Gradescope writes keys as Ruby symbols, with a colon in front.
YAML::Node field_of(const YAML::Node& map, const std::string& key) {
  if (!map.IsMap()) return {};
  if (map[":" + key]) return map[":" + key];
  return map[key] ? map[key] : YAML::Node();
}

std::string text_of(const YAML::Node& map, const std::string& key) {
  const YAML::Node value = field_of(map, key);
  return value.IsScalar() ? decode_name(trim(value.Scalar())) : "";
}

struct Attempt {
  std::string time;
  Student student;
};

void add_attempts(const fs::path& folder, const YAML::Node& entry,
                  std::map<std::string, Attempt>& latest) {
  for (const YAML::Node& submitter : field_of(entry, "submitters")) {
    Student student{.name = text_of(submitter, "name"),
                    .email = text_of(submitter, "email"),
                    .student_id = text_of(submitter, "sid"),
                    .pieces = {{folder, ""}}};
    student.id = !student.name.empty() ? student.name : student.email;
    if (student.id.empty()) student.id = folder.filename().string();
    const std::string person = student.email.empty() && student.student_id.empty()
                                   ? folder.string() + student.name
                                   : student.email + '\n' + student.student_id;
    const std::string time = text_of(entry, "created_at");
    student.hand_in = {.platform = "Gradescope",
                       .group = folder.filename().string(),
                       .time = time,
                       .time_from = "the download"};
    const auto earlier = latest.find(person);
    if (earlier == latest.end() || earlier->second.time <= time) latest[person] = {time, student};
  }
}

}  // namespace

std::vector<Student> read_gradescope_export(const fs::path& folder,
                                            std::vector<fs::path>& claimed) {
  std::map<std::string, Attempt> latest;
  const std::string text = to_utf8(read_file(folder / kGradescopeMetadata));
  try {
    // yaml-cpp does not take a lone CR as a line end.
    for (const YAML::Node& document :
         YAML::LoadAll(fmt::format("{}\n", fmt::join(split_lines(text), "\n")))) {
      if (!document.IsMap()) continue;
      for (const auto& entry : document) {
        const CleanPath name = clean_path(entry.first.as<std::string>());
        if (name.escapes || name.path.empty()) continue;
        if (field_of(entry.second, "submitters").size() == 0) continue;
        claimed.push_back(folder / name.path);
        add_attempts(claimed.back(), entry.second, latest);
      }
    }
  } catch (const YAML::Exception& error) {
    throw UsageError(fmt::format("{}:{}: {}", kGradescopeMetadata, error.mark.line + 1, error.msg));
  }
  if (latest.empty()) {
    throw UsageError(fmt::format(
        "{} names no submitter: export the submissions again, or remove it to grade the folders "
        "under their own names",
        kGradescopeMetadata));
  }
  std::vector<Student> students;
  students.reserve(latest.size());
  for (auto& [person, attempt] : latest) students.push_back(std::move(attempt.student));
  return students;
}

}  // namespace warpgrade::intake
