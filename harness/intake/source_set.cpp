#include "intake/source_set.h"

#include <algorithm>

#include "base/files.h"
#include "base/hash.h"
#include "base/text.h"
#include "intake/names.h"

namespace warpgrade::intake {
namespace {

std::string loose_name(std::string_view path) {
  const std::string name = to_lower(file_name(path));
  const bool text_added = name.ends_with(".txt") && !extension_of(stem_of(name)).empty();
  return without_counter(text_added ? stem_of(name) : name);
}

size_t shared_folders(std::string_view left, std::string_view right) {
  const auto left_parts = split(folder_of(left), '/');
  const auto right_parts = split(folder_of(right), '/');
  const size_t shared = std::ranges::mismatch(left_parts, right_parts).in1 - left_parts.begin();
  return 2 * shared + (left_parts == right_parts ? 1 : 0);
}

}  // namespace

SourceSet::SourceSet(std::vector<source::SourceFile> files)
    : files_(std::move(files)), includes_(files_.size()) {
  for (size_t i = 0; i < size(); ++i) {
    outlines_.push_back(outline_of(files_[i].bytes));
    included_as_.push_back(files_[i].name);
    by_path_.emplace(files_[i].name, i);
    by_loose_name_[loose_name(files_[i].name)].push_back(i);
  }
  for (size_t i = 0; i < size(); ++i) {
    for (const std::string& written : outlines_[i].includes) {
      if (const auto found = resolve(i, written)) includes_[i].push_back(*found);
    }
  }
}

std::optional<size_t> SourceSet::resolve(size_t includer, const std::string& written) {
  const std::string beside =
      (fs::path(folder_of(files_[includer].name)) / written).lexically_normal().string();
  if (const auto exact = by_path_.find(beside); exact != by_path_.end()) return exact->second;

  const auto alike = by_loose_name_.find(loose_name(written));
  if (alike == by_loose_name_.end()) return std::nullopt;
  const std::string wanted = to_lower(file_name(written));
  const auto choices_where = [&](const auto& fits) {
    std::vector<size_t> choices = alike->second;
    std::erase_if(choices,
                  [&](size_t i) { return i == includer || !fits(to_lower(files_[i].name)); });
    return nearest(choices, includer);
  };
  std::vector<size_t> choices = choices_where(
      [&](const std::string& name) { return name.ends_with('/' + to_lower(written)); });
  if (choices.empty()) {
    choices = choices_where([&](const std::string& name) { return file_name(name) == wanted; });
  }
  const bool renamed = choices.empty();
  if (renamed) {
    choices = choices_where([&](const std::string& name) { return loose_name(name) == wanted; });
  }
  if (choices.empty()) return std::nullopt;
  const size_t found = choices.front();
  if (renamed) included_as_[found] = join_path(folder_of(files_[found].name), file_name(written));
  if (fingerprint(Group(choices.begin(), choices.end())).size() > 1) rivals_[includer] = choices;
  return found;
}

std::vector<size_t> SourceSet::rivals_within(const Group& group) const {
  for (const auto& [includer, rivals] : rivals_) {
    if (group.contains(includer)) return rivals;
  }
  return {};
}

SourceSet::Group SourceSet::with_includes(size_t index) const {
  Group group{index};
  for (std::vector<size_t> pending{index}; !pending.empty();) {
    const size_t current = pending.back();
    pending.pop_back();
    for (const size_t included : includes_[current]) {
      if (group.insert(included).second) pending.push_back(included);
    }
  }
  return group;
}

std::set<std::string> SourceSet::fingerprint(const Group& group) const {
  std::set<std::string> parts;
  for (const size_t index : group) parts.insert(fingerprint(files_[index].bytes));
  return parts;
}

std::string SourceSet::fingerprint(std::string_view bytes) {
  const std::string text = to_utf8(bytes);
  Hasher hasher;
  for (const std::string_view line : split_lines(text)) {
    if (!trim(line).empty()) hasher.add(trim(line));
  }
  return hasher.hex();
}

std::vector<size_t> SourceSet::nearest(const std::vector<size_t>& choices, size_t index) const {
  std::vector<size_t> best;
  size_t most = 0;
  for (const size_t choice : choices) {
    const size_t shared = shared_folders(files_[choice].name, files_[index].name);
    if (shared > most) best.clear();
    most = std::max(most, shared);
    if (shared == most) best.push_back(choice);
  }
  return best;
}

}  // namespace warpgrade::intake
