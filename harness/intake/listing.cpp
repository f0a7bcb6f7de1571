#include "intake/listing.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "intake/gradescope_export.h"
#include "intake/names.h"

namespace warpgrade::intake {
namespace {

struct Child {
  fs::path path;
  std::string name;
  bool is_folder = false;
  std::optional<PlatformName> parsed;
};

/// Empty for a file, a link or a folder that cannot be read.
std::vector<fs::path> contents_of(const fs::path& folder) {
  std::error_code ignored;
  if (fs::is_symlink(folder, ignored)) return {};
  return {fs::directory_iterator(folder, ignored), fs::directory_iterator()};
}

/// Whether the folder is `target`, or has nothing in it but the way there.
bool leads_only_to(const fs::path& folder, const fs::path& target) {
  std::error_code ignored;
  if (target.empty()) return false;
  if (fs::equivalent(folder, target, ignored)) return true;
  const std::vector<fs::path> contents = contents_of(folder);
  return contents.size() == 1 && leads_only_to(contents.front(), target);
}

/// What an earlier `--out` wrote and nothing else, or only folders of that kind.
bool holds_only_reports(const fs::path& folder) {
  static const std::set<fs::path> written{".warpgrade", "feedback",     "gradebook.csv",
                                          "grades.csv", "gradescope",   "index.html",
                                          "junit.xml",  "results.json", "summary.md"};
  const std::vector<fs::path> contents = contents_of(folder);
  const auto is_report = [](const fs::path& path) { return written.contains(path.filename()); };
  if (std::ranges::count(contents, folder / "results.json") > 0) {
    return contents.size() > 1 && std::ranges::all_of(contents, is_report);
  }
  return !contents.empty() && std::ranges::all_of(contents, holds_only_reports);
}

std::vector<Child> children_of(const fs::path& folder, const fs::path& excluded) {
  std::vector<Child> children;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = decode_name(entry.path().filename().string());
    if (is_debris_in_class(name) || leads_only_to(entry.path(), excluded)) continue;
    children.push_back(
        {entry.path(), name, entry.is_directory(ignored), parse_platform_name(name)});
  }
  std::ranges::sort(children, {}, &Child::name);
  return children;
}

/// "lab_7_2025_a.cu" and "lab_7_2025_b.cu" only look like Canvas's names: its files never share an
/// attachment id, and its downloads are never folders alone.
void drop_false_canvas_names(std::vector<Child>& children) {
  std::set<std::string> attachments;
  bool repeated = false;
  const auto from_canvas = [](const Child& child) {
    return child.parsed && child.parsed->platform == Platform::canvas;
  };
  for (const Child& child : children) {
    if (!from_canvas(child) || child.is_folder || child.parsed->version.empty()) continue;
    const PlatformName& name = *child.parsed;
    repeated |= !attachments.insert(name.person + name.number + '_' + name.version).second;
  }
  for (Child& child : children) {
    if (from_canvas(child) && (repeated || attachments.empty()) && !child.parsed->version.empty()) {
      child.parsed.reset();
    }
  }
}

/// Titles and user names may both hold underscores, so the title is what all names share.
void remove_blackboard_title(std::vector<Child>& children) {
  std::vector<std::string*> people;
  for (Child& child : children) {
    if (child.parsed && child.parsed->platform == Platform::blackboard) {
      people.push_back(&child.parsed->person);
    }
  }
  if (people.empty()) return;
  std::string shared = *people.front();
  for (const std::string* person : people) {
    shared.erase(std::ranges::mismatch(shared, *person).in1, shared.end());
  }
  for (std::string* person : people) person->erase(0, shared.rfind('_') + 1);
}

/// "lab-2.cu" replaces "lab.cu" and "lab-1.cu", but only where "lab.cu" is there to show that the
/// numbers are Canvas's: "part-1.cu" and "part-2.cu" may be two halves of one program.
bool is_replaced(const PlatformName& name, const std::vector<const Child*>& all) {
  const auto was_sent = [&](const std::string& file) {
    return std::ranges::any_of(all,
                               [&](const Child* child) { return child->parsed->file == file; });
  };
  return std::ranges::any_of(all, [&](const Child* child) {
    const PlatformName& other = *child->parsed;
    if (name.version.empty() || !natural_less(name.version, other.version)) return false;
    if (name.platform == Platform::blackboard || name.file == other.file) return true;
    const std::string original = without_counter(other.file);
    return name.file == original || (without_counter(name.file) == original && was_sent(original));
  });
}

Student platform_student(const std::vector<const Child*>& children) {
  const PlatformName& first = *children.front()->parsed;
  Student student{.id = first.person, .name = first.person, .student_id = first.number};
  bool late = false;
  for (const Child* child : children) {
    const PlatformName& name = *child->parsed;
    late |= name.late;
    if (!child->is_folder && (name.file.empty() || is_debris(name.file))) continue;
    if (is_replaced(name, children)) {
      student.notes.push_back(fmt::format("{} was replaced by a later upload", name.file));
    } else {
      student.pieces.push_back({child->path, name.file});
    }
  }
  if (late) student.notes.emplace_back("Canvas marks this submission as late");
  return student;
}

/// A lone PDF stands for a student who sent no source, but these are the instructor's own.
bool is_course_file(const Child& child) {
  static const std::set<std::string> extensions{".csv", ".tsv",  ".xls",  ".xlsx", ".ods", ".json",
                                                ".yml", ".yaml", ".html", ".xml",  ".md",  ".sh"};
  static const std::set<std::string> stems{"readme", "license", "makefile", "cmakelists"};
  const Role role = role_of(child.name);
  return role == Role::header || role == Role::kernels ||
         extensions.contains(extension_of(child.name)) ||
         stems.contains(to_lower(stem_of(child.name)));
}

/// "a/", "a.cu" and "a.cuh" are one student.
void add_plain_students(const std::vector<Child>& children, Listing& listing) {
  std::map<std::string, std::vector<const Child*>> by_stem;
  for (const Child& child : children) {
    if (child.parsed) continue;
    std::string_view stem = child.is_folder ? child.name : stem_of(child.name);
    if (!child.is_folder && role_of(stem) == Role::source) stem = stem_of(stem);
    by_stem[std::string(stem)].push_back(&child);
  }
  const auto stands_for_student = [&](const Child* child) {
    const Role role = role_of(child->name);
    if (child->is_folder) return !holds_only_reports(child->path);
    return role == Role::source || role == Role::archive ||
           (listing.platform == Platform::none && !is_course_file(*child));
  };
  for (const auto& [stem, own] : by_stem) {
    if (std::ranges::none_of(own, stands_for_student)) {
      for (const Child* child : own) listing.skipped.push_back(child->name);
      continue;
    }
    Student& student = listing.students.emplace_back(Student{.id = stem});
    for (const Child* child : own) {
      const bool whole = child->is_folder && own.size() == 1;
      student.pieces.push_back({child->path, whole ? "" : child->name});
    }
  }
}

void add_gradescope_students(const fs::path& folder, std::vector<Child>& children,
                             Listing& listing) {
  std::vector<fs::path> claimed{folder / kGradescopeMetadata};
  listing.platform = Platform::gradescope;
  listing.students = read_gradescope_export(folder, claimed);
  const std::set<fs::path> taken(claimed.begin(), claimed.end());
  std::erase_if(children, [&](const Child& child) { return taken.contains(child.path); });
}

void make_ids_unique(std::vector<Student>& students) {
  std::map<std::string, int> namesakes;
  for (const Student& student : students) ++namesakes[student.id];
  std::set<std::string> taken;
  for (Student& student : students) {
    if (namesakes[student.id] > 1 && !student.student_id.empty()) {
      student.id += '_' + student.student_id;
    }
    const std::string wanted = student.id;
    for (int copy = 2; !taken.insert(student.id).second; ++copy) {
      student.id = fmt::format("{}_{}", wanted, copy);
    }
  }
}

}  // namespace

bool id_less(const std::string& left, const std::string& right) {
  const std::string a = to_lower(left);
  const std::string b = to_lower(right);
  return natural_less(a, b) || (!natural_less(b, a) && left < right);
}

bool is_debris_in_class(std::string_view name) {
  return name.starts_with("._") || (is_debris(name) && !parse_platform_name(name));
}

Listing list_students(const fs::path& folder, const fs::path& excluded) {
  Listing listing;
  std::vector<Child> children = children_of(folder, excluded);
  if (fs::exists(folder / kGradescopeMetadata)) add_gradescope_students(folder, children, listing);
  drop_false_canvas_names(children);
  remove_blackboard_title(children);

  std::map<std::pair<std::string, std::string>, std::vector<const Child*>> by_person;
  for (const Child& child : children) {
    if (!child.parsed) continue;
    listing.platform = child.parsed->platform;
    by_person[{child.parsed->person, child.parsed->number}].push_back(&child);
  }
  for (const auto& [person, own] : by_person) listing.students.push_back(platform_student(own));
  add_plain_students(children, listing);

  make_ids_unique(listing.students);
  std::ranges::sort(listing.students, id_less, &Student::id);
  return listing;
}

}  // namespace warpgrade::intake
