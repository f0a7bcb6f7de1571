#include "intake/given_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <set>

#include "base/text.h"
#include "intake/names.h"
#include "intake/outline.h"
#include "source/check_constants.h"

namespace warpgrade::intake {
namespace {

void add_missing_headers(Submission& submission, const std::vector<source::SourceFile>& given,
                         const std::vector<source::SourceFile>& supplied) {
  std::set<std::string> present;
  for (const source::SourceFile& file : submission.files) {
    present.insert(to_lower(file_name(file.name)));
  }
  const auto add_includes_of = [&](const std::string& bytes) {
    const Outline outline = outline_of(bytes);
    for (const std::string& written : outline.includes) {
      const std::string name = to_lower(file_name(written));
      const auto header = std::ranges::find_if(given, [&](const source::SourceFile& file) {
        return to_lower(file_name(file.name)) == name;
      });
      if (header == given.end() || !present.insert(name).second) continue;
      submission.files.push_back(
          {source::below_root(submission.project, header->name), header->bytes});
    }
  };
  for (const source::SourceFile& file : supplied) add_includes_of(file.bytes);
  // The list grows as it is read.
  for (size_t i = 0; i < submission.files.size(); ++i) add_includes_of(submission.files[i].bytes);
  std::ranges::sort(submission.files, {}, &source::SourceFile::name);
}

void keep_constants_of_check(Submission& submission, const source::Assignment& lab) {
  const std::vector<source::SourceFile>& given = submission.project.given_files;
  std::optional<std::set<std::string>> names;
  for (const source::SourceFile& original : given) {
    if (role_of(original.name) == Role::source) continue;
    source::SourceFile& own =
        *std::ranges::find(submission.files, original.name, &source::SourceFile::name);
    if (own.bytes == original.bytes) continue;
    if (!names) names = source::names_in_check(lab, given);
    const std::set<std::string> restored =
        source::restore_constants(own, original, *names, lab.project.defines);
    if (restored.empty()) continue;
    submission.notes.push_back(
        fmt::format("{} changes {}, which the lab's check uses, so the lab's value was kept",
                    own.name, list_names({restored.begin(), restored.end()})));
  }
}

}  // namespace

bool is_asked_for(const source::Assignment& lab, std::string_view starter_file) {
  if (lab.hand_in.empty()) return role_of(starter_file) == Role::source;
  return std::ranges::any_of(lab.hand_in, [&](const std::string& name) {
    return source::matches_glob(name, starter_file) || source::replaces(name, starter_file);
  });
}

void add_given_files(Submission& submission, const Wanted& wanted) {
  std::vector<source::SourceFile> given;
  std::ranges::copy_if(wanted.assignment.starter, std::back_inserter(given), [&](const auto& file) {
    return !is_asked_for(wanted.assignment, file.name) && !is_supplied(wanted, file.name) &&
           !source::is_wb_library_file(file);
  });
  if (given.empty() || submission.files.empty()) return;
  add_missing_headers(submission, given, wanted.assignment.supplied);
  submission.project.given_files.clear();
  for (const source::SourceFile& own : submission.files) {
    const auto original = std::ranges::find_if(given, [&](const source::SourceFile& file) {
      return source::replaces(file.name, own.name);
    });
    if (original == given.end()) continue;
    submission.project.given_files.push_back({own.name, original->bytes});
  }
  if (wanted.assignment.checks_itself) keep_constants_of_check(submission, wanted.assignment);
}

}  // namespace warpgrade::intake
