// Moodle numbers its participants anew for each assignment, so its students are known across labs
// only by their address or their name. Canvas's and Gradescope's numbers last.

#include "term/join.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "gradebook/layout.h"
#include "intake/listing.h"
#include "intake/names.h"

namespace warpgrade::term {
namespace {

/// One person's grade in one lab.
struct Entry {
  size_t lab = 0;
  std::string id;
  model::Person person;           ///< with a number only if it lasts
  std::vector<std::string> keys;  ///< each is one person's alone
  std::set<std::string> names;    ///< other people may have them too
  model::TermGrade grade;
};

Entry entry_for(size_t lab, const model::Submission& submission, model::Person person,
                bool number_lasts) {
  if (!number_lasts) person.number.clear();
  // The name of a student's folder, or their user name in Blackboard, is theirs alone.
  const bool id_lasts = submission.name.empty() ||
                        (submission.hand_in && submission.hand_in->platform == "Blackboard");
  Entry entry{lab, id_lasts ? submission.id : person.name, person};
  if (!person.email.empty()) entry.keys.push_back("@" + to_lower(person.email));
  if (!person.number.empty()) entry.keys.push_back("#" + person.number);
  const std::string& name = person.name.empty() ? entry.id : person.name;
  entry.names = {gradebook::in_any_order(name), gradebook::squashed(name)};
  if (id_lasts) entry.keys.push_back("/" + submission.id);
  const auto by_hand = [](const model::Change& change) {
    return change.to && change.item != "late" && !change.item.starts_with("manual: ");
  };
  entry.grade = {submission.id,
                 submission.status,
                 submission.score,
                 submission.max_score,
                 submission.lateness ? submission.lateness->days : 0,
                 std::ranges::any_of(submission.changes, by_hand)};
  return entry;
}

std::vector<Entry> entries_of(const std::vector<model::Result>& results) {
  std::vector<Entry> entries;
  for (size_t lab = 0; lab < results.size(); ++lab) {
    for (const model::Submission& one : results[lab].submissions) {
      const model::HandIn hand_in = one.hand_in.value_or(model::HandIn{});
      for (const model::Person& member : hand_in.members) {
        entries.push_back(entry_for(lab, one, member, hand_in.gradebook == "Canvas"));
      }
      if (!hand_in.members.empty()) continue;
      entries.push_back(
          entry_for(lab, one, {one.name, one.email, one.student_id},
                    hand_in.platform == "Canvas" || hand_in.platform == "Gradescope"));
    }
  }
  std::ranges::stable_partition(entries, [](const Entry& entry) { return !entry.keys.empty(); });
  return entries;
}

bool are_two_people(const Entry& a, const Entry& b) {
  if (a.lab == b.lab) return true;
  return std::ranges::any_of(a.keys, [&](const std::string& key) {
    return key[0] != '/' && std::ranges::any_of(b.keys, [&](const std::string& other) {
             return other[0] == key[0] && other != key;
           });
  });
}

bool share_a_key(const Entry& a, const Entry& b) {
  return std::ranges::find_first_of(a.keys, b.keys) != a.keys.end();
}

class Joiner {
 public:
  Joiner(std::vector<Entry> entries, size_t labs) : entries_(std::move(entries)), labs_(labs) {
    for (const Entry& entry : entries_) {
      for (const std::string& name : entry.names) bearers_[name].push_back(&entry);
    }
  }

  std::vector<model::TermStudent> join() {
    for (const Entry& entry : entries_) {
      const bool shared = is_shared_name(entry);
      std::optional<size_t> index = find(entry.keys, entry.lab);
      if (!index && !shared) index = find({entry.names.begin(), entry.names.end()}, entry.lab);
      if (!index) {
        index = students_.size();
        students_.push_back({.id = shared ? entry.grade.id : entry.id, .person = entry.person});
        students_.back().grades.resize(labs_);
      }
      model::TermStudent& student = students_[*index];
      student.grades[entry.lab] = entry.grade;
      if (student.person.email.empty()) student.person.email = entry.person.email;
      for (const std::string& key : entry.keys) known_.emplace(key, *index);
      for (const std::string& name : entry.names) known_.emplace(name, *index);
      if (shared && labs_ > 1 && has_keyless_bearer(entry)) {
        student.doubt =
            "another student has this name: give each lab's worksheet to --gradebook, for their "
            "addresses";
      }
    }
    return std::move(students_);
  }

 private:
  std::optional<size_t> find(const std::vector<std::string>& keys, size_t lab) const {
    for (const std::string& key : keys) {
      const auto found = known_.find(key);
      if (found != known_.end() && !students_[found->second].grades[lab]) return found->second;
    }
    return std::nullopt;
  }

  bool is_shared_name(const Entry& entry) {
    return std::ranges::any_of(entry.names, [&](const std::string& name) {
      const auto [known, is_new] = shared_.emplace(name, false);
      const std::vector<const Entry*>& all = bearers_.at(name);
      for (size_t i = 0; is_new && !known->second && i < all.size(); ++i) {
        known->second = std::any_of(all.begin(), all.begin() + i, [&](const Entry* other) {
          return !share_a_key(*all[i], *other) && are_two_people(*all[i], *other);
        });
      }
      return known->second;
    });
  }

  bool has_keyless_bearer(const Entry& entry) const {
    return std::ranges::any_of(entry.names, [&](const std::string& name) {
      return std::ranges::any_of(bearers_.at(name),
                                 [](const Entry* other) { return other->keys.empty(); });
    });
  }

  std::vector<Entry> entries_;
  size_t labs_;
  std::map<std::string, std::vector<const Entry*>> bearers_;
  std::map<std::string, bool> shared_;
  std::map<std::string, size_t> known_;  ///< students by their keys and names
  std::vector<model::TermStudent> students_;
};

/// In a few languages. Only a gradebook tells for sure.
bool is_called_a_group(const std::string& name) {
  return contains_any(name, {"group", "team", "grupp", "grupo", "groep", "quipe", "equipo", "руппа",
                             "оманда", "ригада"});
}

/// A group's submission, of which the download names one member at most.
bool hides_its_members(const model::Submission& one) {
  if (!one.hand_in || !one.hand_in->group.empty()) return false;
  const model::HandIn& hand_in = *one.hand_in;
  if (hand_in.platform != "Canvas" && hand_in.platform != "Moodle") return false;
  if (hand_in.members.empty()) return is_called_a_group(one.name);
  const std::string own = gradebook::squashed(one.name);
  return hand_in.platform == "Canvas" &&
         std::ranges::none_of(
             intake::name_words(hand_in.members.front().name),
             [&](const std::string& word) { return own.find(word) != std::string::npos; });
}

/// Moodle's groups may have any names, but then none of those is in another lab.
bool is_of_strangers(size_t lab, const model::Result& result,
                     const std::vector<model::TermStudent>& students) {
  const auto lacks_members = [](const model::Submission& one) {
    return one.hand_in && one.hand_in->platform == "Moodle" && one.hand_in->members.empty();
  };
  const auto is_elsewhere_too = [&](const model::TermStudent& student) {
    return student.grades[lab] && std::ranges::count(student.grades, true, [](const auto& grade) {
                                    return grade.has_value();
                                  }) > 1;
  };
  return std::ranges::any_of(result.submissions, lacks_members) &&
         std::ranges::none_of(students, is_elsewhere_too);
}

void add_up(model::TermStudent& student, const std::vector<model::TermLab>& labs) {
  if (!student.doubt.empty()) student.status = model::Status::pending;
  for (size_t lab = 0; lab < labs.size(); ++lab) {
    const std::optional<model::TermGrade>& grade = student.grades[lab];
    if (!grade || labs[lab].weight == 0) continue;
    if (grade->status != model::Status::graded || grade->max_score <= 0) {
      student.status = model::Status::pending;
    } else {
      student.percent += 100 * labs[lab].weight * grade->score / grade->max_score;
    }
  }
}

}  // namespace

model::Term join_labs(std::vector<model::TermLab> labs, const std::vector<model::Result>& results) {
  double weights = 0;
  for (const model::TermLab& lab : labs) weights += lab.weight;
  for (model::TermLab& lab : labs) lab.weight /= weights;
  std::vector<model::TermStudent> students = Joiner(entries_of(results), labs.size()).join();
  for (size_t lab = 0; lab < labs.size(); ++lab) {
    if (std::ranges::none_of(results[lab].submissions, hides_its_members) &&
        !is_of_strangers(lab, results[lab], students)) {
      continue;
    }
    for (model::TermStudent& student : students) {
      if (student.grades[lab]) continue;
      student.doubt = "may be in a group of " + labs[lab].name +
                      ": give that lab a --gradebook with a Group column";
    }
  }
  for (model::TermStudent& student : students) add_up(student, labs);
  std::ranges::stable_sort(students, intake::id_less, &model::TermStudent::id);
  return {std::move(labs), std::move(students)};
}

}  // namespace warpgrade::term
