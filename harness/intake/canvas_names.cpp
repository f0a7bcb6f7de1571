// What only the whole folder tells about names that look like Canvas's.

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "intake/class_entry.h"
#include "intake/names.h"
#include "intake/outline.h"

namespace warpgrade::intake {
namespace {

bool is_canvas_upload(const ClassEntry& entry) {
  return entry.parsed && entry.parsed->platform == Platform::canvas &&
         !entry.parsed->version.empty();
}

/// "team_1_101_900_a.cu" is user 101 of the group "team_1", unless it is user 1's "900_a.cu".
std::optional<PlatformName> as_numbered_group(const PlatformName& name) {
  if (name.late || name.number.empty()) return std::nullopt;
  std::optional<PlatformName> other =
      parse_platform_name("group_" + name.version + '_' + name.file);
  if (!other || other->platform != Platform::canvas || other->person != "group")
    return std::nullopt;
  other->person = name.person + '_' + name.number;
  return other;
}

double magnitude(const std::string& number) { return std::log(1 + std::atof(number.c_str())); }

/// How far a reading's numbers lie from the nearest that are beyond doubt. The files of one
/// assignment were numbered within weeks, so their numbers lie closer than their owners'.
double distance(const PlatformName& reading, const std::vector<PlatformName>& sure) {
  double user = HUGE_VAL;
  double attachment = HUGE_VAL;
  for (const PlatformName& other : sure) {
    user = std::min(user, std::abs(magnitude(reading.number) - magnitude(other.number)));
    attachment =
        std::min(attachment, std::abs(magnitude(reading.version) - magnitude(other.version)));
  }
  return user + (reading.version.empty() ? 0 : 2 * attachment);
}

void find_numbered_groups(std::vector<ClassEntry>& entries) {
  std::vector<PlatformName> sure;
  std::map<std::string, int> uses;  // of each number, were it an attachment's
  for (const ClassEntry& entry : entries) {
    if (!is_canvas_upload(entry) || entry.parsed->number.empty()) continue;
    if (const auto group = as_numbered_group(*entry.parsed)) {
      ++uses[group->version];
    } else {
      sure.push_back(*entry.parsed);
    }
  }
  for (ClassEntry& entry : entries) {
    const auto group = is_canvas_upload(entry) ? as_numbered_group(*entry.parsed) : std::nullopt;
    if (!group || (!group->version.empty() && uses[group->version] > 1)) continue;
    const PlatformName& single = *entry.parsed;
    const auto is_known = [&](const PlatformName& reading) {
      return std::ranges::any_of(sure, [&](const PlatformName& other) {
        return other.person == reading.person && other.number == reading.number;
      });
    };
    if (is_known(single)) continue;
    const bool numbers_a_group =
        single.number.size() <= 2 || std::ranges::any_of(entries, [&](const ClassEntry& other) {
          return is_canvas_upload(other) && other.parsed->person == single.person &&
                 other.parsed->number != single.number &&
                 single.number.size() < single.version.size();
        });
    if (sure.empty() ? numbers_a_group : distance(*group, sure) < distance(single, sure)) {
      entry.parsed = group;
    }
  }
}

bool defines_main(const ClassEntry& entry) {
  std::error_code unreadable;
  return role_of(entry.name) == Role::source && fs::file_size(entry.path, unreadable) < (1 << 20) &&
         outline_of(read_file(entry.path)).functions.contains("main");
}

/// "lab_7_1001_main.cu" and "lab_7_1002_main.cu" would be a class of one who sent a program twice.
bool is_a_class_taken_for_one(const std::vector<const ClassEntry*>& uploads) {
  std::set<std::pair<std::string, std::string>> names;
  std::set<std::string> numbers;
  std::set<std::string> programs;
  for (const ClassEntry* entry : uploads) {
    if (entry->parsed->person != uploads.front()->parsed->person) return false;
    names.emplace(entry->parsed->number, entry->parsed->file);
    numbers.insert(entry->parsed->number);
  }
  for (const ClassEntry* entry : uploads) {
    if (defines_main(*entry) || role_of(entry->name) == Role::archive) {
      programs.insert(without_counter(entry->parsed->file));
    }
  }
  return names.size() < uploads.size() || programs.size() > numbers.size();
}

/// Canvas's downloads are never folders alone, a user's files never share a number, and no two
/// users do.
bool only_looks_like_canvas(const std::vector<ClassEntry>& entries) {
  std::vector<const ClassEntry*> uploads;
  std::set<std::string> attachments;
  std::map<std::string, std::string> owners;
  for (const ClassEntry& entry : entries) {
    if (!is_canvas_upload(entry) || entry.is_folder) continue;
    const PlatformName& name = *entry.parsed;
    if (!attachments.insert(name.person + name.number + '_' + name.version).second) return true;
    if (name.number.empty()) return false;
    if (owners.emplace(name.number, name.person).first->second != name.person) return true;
    uploads.push_back(&entry);
  }
  return uploads.empty() || is_a_class_taken_for_one(uploads);
}

}  // namespace

void settle_canvas_names(std::vector<ClassEntry>& entries) {
  find_numbered_groups(entries);
  if (!only_looks_like_canvas(entries)) return;
  for (ClassEntry& entry : entries) {
    if (is_canvas_upload(entry)) entry.parsed.reset();
  }
}

}  // namespace warpgrade::intake
