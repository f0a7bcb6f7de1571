#include "intake/listing.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "intake/class_entry.h"
#include "intake/gradescope_export.h"
#include "intake/names.h"

namespace warpgrade::intake {
namespace {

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
  static const std::set<fs::path> written{
      ".warpgrade",   "adjustments.csv", "documents",      "earlier",
      "feedback",     "feedback.zip",    "gradebook.csv",  "grades.csv",
      "gradescope",   "history",         "index.html",     "junit.xml",
      "regrades.csv", "results.json",    "similarity.csv", "summary.md"};
  const std::vector<fs::path> contents = contents_of(folder);
  const auto is_report = [](const fs::path& path) { return written.contains(path.filename()); };
  if (std::ranges::count(contents, folder / "results.json") > 0) {
    return contents.size() > 1 && std::ranges::all_of(contents, is_report);
  }
  return !contents.empty() && std::ranges::all_of(contents, holds_only_reports);
}

std::vector<ClassEntry> children_of(const fs::path& folder, const fs::path& excluded) {
  std::vector<ClassEntry> children;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = decode_name(entry.path().filename().string());
    if (is_debris_in_class(name) || leads_only_to(entry.path(), excluded)) continue;
    children.push_back(
        {entry.path(), name, entry.is_directory(ignored), parse_platform_name(name)});
  }
  std::ranges::sort(children, {}, &ClassEntry::name);
  return children;
}

bool holds_code(const ClassEntry& entry) {
  const Role role = role_of(entry.parsed->file);
  return role == Role::source || role == Role::archive;
}

/// Blackboard's download has every attempt, and one that only adds a report leaves the program
/// standing. Canvas's has only the last, so "lab.cu" and "lab-1.cu" came together, and both stay.
bool is_replaced(const ClassEntry& entry, const std::vector<const ClassEntry*>& all) {
  return entry.parsed->platform == Platform::blackboard &&
         std::ranges::any_of(all, [&](const ClassEntry* other) {
           return entry.parsed->version < other->parsed->version &&
                  (other->parsed->file == entry.parsed->file ||
                   (holds_code(*other) && role_of(entry.parsed->file) != Role::document));
         });
}

/// "2026-03-01-10-00-00", with no zone.
void note_blackboard_time(std::string stamp, model::HandIn& hand_in) {
  stamp[stamp.rfind('-')] = ':';
  stamp[stamp.rfind('-')] = ':';
  stamp[stamp.rfind('-')] = ' ';
  hand_in.time = std::max(hand_in.time, stamp);
  hand_in.time_from = "the download";
}

Student platform_student(const std::vector<const ClassEntry*>& entries) {
  const PlatformName& first = *entries.front()->parsed;
  const std::string& full_name = entries.front()->full_name;
  Student student{.id = first.person,
                  .name = full_name.empty() ? first.person : full_name,
                  .student_id = first.number};
  student.hand_in.platform = name_of(first.platform);
  for (const ClassEntry* entry : entries) {
    const PlatformName& name = *entry->parsed;
    student.hand_in.marked_late |= name.late;
    if (name.platform == Platform::canvas && !name.version.empty())
      student.hand_in.attachment = name.version;
    if (!entry->is_folder && (name.file.empty() || is_debris(name.file))) continue;
    if (is_replaced(*entry, entries)) {
      student.notes.push_back(fmt::format("{} was replaced by a later upload", name.file));
      continue;
    }
    if (name.platform == Platform::blackboard) note_blackboard_time(name.version, student.hand_in);
    const bool taken = std::ranges::count(student.pieces, name.file, &Piece::name) > 0;
    student.pieces.push_back({entry->path, taken ? join_path(name.version, name.file) : name.file});
  }
  return student;
}

/// A lone PDF stands for a student who sent no source, but these are the instructor's own.
bool is_course_file(const ClassEntry& child) {
  static const std::set<std::string> extensions{".csv", ".tsv",  ".xls",  ".xlsx", ".ods", ".json",
                                                ".yml", ".yaml", ".html", ".xml",  ".md",  ".sh"};
  static const std::set<std::string> stems{"readme", "license", "makefile", "cmakelists"};
  const Role role = role_of(child.name);
  return role == Role::header || role == Role::kernels ||
         extensions.contains(extension_of(child.name)) ||
         stems.contains(to_lower(stem_of(child.name)));
}

/// "a/", "a.cu" and "a.cuh" are one student.
void add_plain_students(const std::vector<ClassEntry>& children, Listing& listing) {
  std::map<std::string, std::vector<const ClassEntry*>> by_stem;
  for (const ClassEntry& child : children) {
    if (child.parsed) continue;
    std::string_view stem = child.is_folder ? child.name : stem_of(child.name);
    if (!child.is_folder && role_of(stem) == Role::source) stem = stem_of(stem);
    by_stem[std::string(stem)].push_back(&child);
  }
  const auto stands_for_student = [&](const ClassEntry* child) {
    const Role role = role_of(child->name);
    if (child->is_folder) return !holds_only_reports(child->path);
    return role == Role::source || role == Role::archive ||
           (listing.platform == Platform::none && !is_course_file(*child));
  };
  for (const auto& [stem, own] : by_stem) {
    if (std::ranges::none_of(own, stands_for_student)) {
      for (const ClassEntry* child : own) listing.skipped.push_back(child->name);
      continue;
    }
    Student& student = listing.students.emplace_back(Student{.id = stem});
    for (const ClassEntry* child : own) {
      const bool whole = child->is_folder && own.size() == 1;
      student.pieces.push_back({child->path, whole ? "" : child->name});
    }
  }
}

void add_gradescope_students(const fs::path& folder, std::vector<ClassEntry>& children,
                             Listing& listing) {
  std::vector<fs::path> claimed{folder / kGradescopeMetadata};
  listing.platform = Platform::gradescope;
  listing.students = read_gradescope_export(folder, claimed);
  const std::set<fs::path> taken(claimed.begin(), claimed.end());
  std::erase_if(children, [&](const ClassEntry& child) { return taken.contains(child.path); });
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
  std::vector<ClassEntry> children = children_of(folder, excluded);
  if (fs::exists(folder / kGradescopeMetadata)) add_gradescope_students(folder, children, listing);
  settle_canvas_names(children);
  settle_blackboard_names(children);

  std::map<std::pair<std::string, std::string>, std::vector<const ClassEntry*>> by_person;
  for (const ClassEntry& child : children) {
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
