// Blackboard's names run the assignment's title and the user name together, and both may hold
// underscores. The receipts tell them apart.

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "intake/class_entry.h"

namespace warpgrade::intake {
namespace {

struct Receipt {
  std::string name;
  std::string user;
};

/// It starts with the likes of "Name: Full Name (user)", in the course's language.
std::optional<Receipt> read_receipt(const ClassEntry& entry) {
  std::error_code unreadable;
  if (!entry.parsed->file.empty() || fs::is_symlink(entry.path) ||
      fs::file_size(entry.path, unreadable) > (1 << 20)) {
    return std::nullopt;
  }
  const std::string text = to_utf8(read_file(entry.path));
  const std::string_view line = trim(std::string_view(text).substr(0, text.find_first_of("\r\n")));
  const size_t open = line.rfind('(');
  if (open == std::string_view::npos || !line.ends_with(')')) return std::nullopt;
  const std::string_view name = line.substr(0, open);
  Receipt receipt{std::string(trim(name.substr(name.find(':') + 1))),
                  std::string(line.substr(open + 1, line.size() - open - 2))};
  if (!entry.parsed->person.ends_with('_' + receipt.user)) return std::nullopt;
  return receipt;
}

/// With no receipt, the title is what all names share, but for the "st_" of "st_1041".
std::string shared_title(const std::vector<ClassEntry*>& entries) {
  std::string shared = entries.front()->parsed->person;
  for (const ClassEntry* entry : entries) {
    shared.erase(std::ranges::mismatch(shared, entry->parsed->person).in1, shared.end());
  }
  shared.erase(shared.rfind('_') + 1);
  const bool only_numbers = std::ranges::all_of(entries, [&](const ClassEntry* entry) {
    return entry->parsed->person.find_first_not_of("0123456789", shared.size()) ==
           std::string::npos;
  });
  if (!only_numbers || shared.size() < 2) return shared;
  const size_t before = shared.find_last_not_of("abcdefghijklmnopqrstuvwxyz", shared.size() - 2);
  const bool is_prefix =
      before != std::string::npos && shared[before] == '_' && shared.size() - before <= 5;
  return is_prefix ? shared.substr(0, before + 1) : shared;
}

}  // namespace

void settle_blackboard_names(std::vector<ClassEntry>& entries) {
  std::vector<ClassEntry*> own;
  std::map<std::string, std::set<std::string>> people_by_word;
  std::set<std::string> words_of_receipts{"attempt"};
  for (ClassEntry& entry : entries) {
    if (!entry.parsed || entry.parsed->platform != Platform::blackboard) continue;
    people_by_word[entry.parsed->attempt_word].insert(entry.parsed->person);
    if (entry.parsed->file.empty()) words_of_receipts.insert(entry.parsed->attempt_word);
    own.push_back(&entry);
  }
  // Any word may stand for "attempt", but in a plain file's name it may be the student's.
  std::erase_if(own, [&](ClassEntry* entry) {
    const std::string word = entry->parsed->attempt_word;
    if (!words_of_receipts.contains(word) && people_by_word[word].size() < 2) entry->parsed.reset();
    return !entry->parsed;
  });
  if (own.empty()) return;
  std::string title = shared_title(own);
  std::map<std::string, Receipt> receipts;
  for (const ClassEntry* entry : own) {
    const std::string& person = entry->parsed->person;
    if (const std::optional<Receipt> receipt = read_receipt(*entry)) {
      title = person.substr(0, person.size() - receipt->user.size());
      receipts[person] = *receipt;
    }
  }
  for (ClassEntry* entry : own) {
    PlatformName& name = *entry->parsed;
    if (const auto found = receipts.find(name.person); found != receipts.end()) {
      entry->full_name = found->second.name;
      name.person = found->second.user;
    } else if (name.person.starts_with(title)) {
      name.person.erase(0, title.size());
    }
  }
}

}  // namespace warpgrade::intake
