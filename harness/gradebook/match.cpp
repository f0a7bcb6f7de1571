#include "gradebook/match.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "intake/names.h"

namespace warpgrade::gradebook {
namespace {

using RowList = std::vector<size_t>;

/// As Moodle writes a group's name in the names of files.
std::string as_in_file_names(std::string name) {
  std::ranges::replace(name, '_', ' ');
  std::erase_if(
      name, [](char c) { return std::string_view("&<>\"`|':\\/").find(c) != std::string::npos; });
  return name;
}

/// Also where one side has no name to compare, as under blind marking.
bool may_be_named(const model::Submission& submission, const Row& student) {
  if (submission.name.empty() || intake::has_escaped_bytes(submission.name) ||
      student.name == student.identifier ||
      squashed(submission.name + student.number) == squashed(student.identifier)) {
    return true;
  }
  const std::string own = squashed(submission.name);
  return std::ranges::any_of(intake::name_words(student.name), [&](const std::string& word) {
    return word.size() > 1 ? own.find(word) != std::string::npos : own == word;
  });
}

bool is_from_canvas(const model::Submission& submission) {
  return submission.hand_in && submission.hand_in->platform == "Canvas";
}

class RowIndex {
 public:
  void add(const std::string& key, size_t row) {
    if (!key.empty() && (rows_[key].empty() || rows_[key].back() != row)) rows_[key].push_back(row);
  }
  RowList all(const std::string& key) const {
    const auto found = rows_.find(key);
    return found == rows_.end() ? RowList() : found->second;
  }
  RowList only(const std::string& key) const { return all(key).size() == 1 ? all(key) : RowList(); }

 private:
  std::map<std::string, RowList> rows_;
};

class Matcher {
 public:
  Matcher(const std::vector<model::Submission>& submissions, const Layout& layout)
      : rows_(layout.students) {
    const std::vector<Row>& rows = rows_;
    for (size_t i = 0; i < rows.size(); ++i) {
      numbers_.add(rows[i].number, i);
      names_.add(in_any_order(rows[i].name), i);
      names_.add(squashed(rows[i].name), i);
      for (const std::string& group : rows[i].groups) {
        groups_.add(group, i);
        spellings_[as_in_file_names(group)].insert(group);
        spellings_['~' + squashed(group)].insert(group);
      }
      for (const std::string& key : rows[i].keys) {
        keys_.add(to_lower(key), i);
        keys_.add(to_lower(key.substr(0, key.find('@'))), i);
      }
    }
    in_groups_ = std::ranges::any_of(submissions, [&](const model::Submission& submission) {
      return !by_group(submission).empty();
    });
    // The numbers may be of groups, or of another platform, and still be in the gradebook.
    const auto shows_same_numbering = [&](const model::Submission& submission) {
      const RowList found = numbers_.only(submission.student_id);
      return !found.empty() && ((is_from_canvas(submission) && layout.platform == "Canvas") ||
                                may_be_named(submission, rows[found[0]]));
    };
    same_numbering_ = std::ranges::any_of(submissions, shows_same_numbering);
  }

  RowList match(const model::Submission& submission) const {
    // Only Gradescope gives addresses. Its numbers are the institution's, not the gradebook's.
    if (!submission.email.empty()) {
      return first_of({keys_.only(to_lower(submission.email)),
                       keys_.only(to_lower(submission.student_id)), by_name(submission.name)});
    }
    // Canvas names a group's files after the group, with the number of one member.
    if (is_from_canvas(submission)) return first_of({by_group(submission), by_number(submission)});
    // A group's folder carries the group's number, which may be some participant's too.
    if (in_groups_) return first_of({by_group(submission), by_number_and_name(submission)});
    if (!submission.student_id.empty()) {
      return first_of({by_number(submission), keys_.only(to_lower(submission.student_id))});
    }
    return first_of({keys_.only(to_lower(submission.id)), by_name(submission.id),
                     numbers_.only(submission.id)});
  }

 private:
  static RowList first_of(const std::vector<RowList>& tries) {
    const auto found = std::ranges::find_if_not(tries, &RowList::empty);
    return found == tries.end() ? RowList() : *found;
  }

  RowList by_name(const std::string& name) const {
    return first_of({names_.only(in_any_order(name)), names_.only(squashed(name))});
  }

  RowList by_number(const model::Submission& submission) const {
    return same_numbering_ ? numbers_.only(submission.student_id) : RowList();
  }

  RowList by_number_and_name(const model::Submission& submission) const {
    const RowList found = numbers_.only(submission.student_id);
    const bool same = !found.empty() && squashed(rows_[found[0]].name) == squashed(submission.name);
    return same ? found : RowList();
  }

  RowList by_group(const model::Submission& submission) const {
    const bool is_person = !submission.email.empty() || !by_number_and_name(submission).empty();
    if (is_person) return {};
    for (const std::string& spelling : {submission.name, '~' + squashed(submission.name)}) {
      const auto found = spellings_.find(spelling);
      if (found == spellings_.end()) continue;
      return found->second.size() == 1 ? groups_.all(*found->second.begin()) : RowList();
    }
    return {};
  }

  const std::vector<Row>& rows_;
  RowIndex numbers_;
  RowIndex names_;
  RowIndex keys_;
  RowIndex groups_;
  std::map<std::string, std::set<std::string>> spellings_;  ///< the groups that each may mean
  bool in_groups_ = false;
  bool same_numbering_ = false;
};

}  // namespace

std::vector<std::vector<size_t>> match_students(const std::vector<model::Submission>& submissions,
                                                const Layout& layout) {
  const Matcher matcher(submissions, layout);
  std::vector<RowList> matches;
  std::vector<int> claims(layout.students.size());
  for (const model::Submission& submission : submissions) {
    for (const size_t row : matches.emplace_back(matcher.match(submission))) ++claims[row];
  }
  for (RowList& match : matches) std::erase_if(match, [&](size_t row) { return claims[row] > 1; });
  return matches;
}

}  // namespace warpgrade::gradebook
