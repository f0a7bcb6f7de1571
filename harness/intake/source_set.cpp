#include "intake/source_set.h"

#include <algorithm>

#include "base/files.h"
#include "base/hash.h"
#include "base/text.h"
#include "intake/names.h"

namespace warpgrade::intake {
namespace {

size_t shared_folders(std::string_view left, std::string_view right) {
  const auto left_parts = split(folder_of(left), '/');
  const auto right_parts = split(folder_of(right), '/');
  const size_t shared = std::ranges::mismatch(left_parts, right_parts).in1 - left_parts.begin();
  return 2 * shared + (left_parts == right_parts ? 1 : 0);
}

}  // namespace

SourceSet::SourceSet(std::vector<source::SourceFile> files, const source::Assignment& assignment,
                     std::string_view root)
    : files_(std::move(files)),
      own_count_(files_.size()),
      include_folders_(assignment.project.include_folders) {
  for (const source::SourceFile& file : assignment.supplied) {
    files_.push_back({join_path(root, file.name), file.bytes});
  }
  includes_.resize(files_.size());
  for (size_t i = 0; i < files_.size(); ++i) {
    outlines_.push_back(outline_of(files_[i].bytes));
    included_as_.push_back(files_[i].name);
    by_path_.emplace(files_[i].name, i);
    by_loose_name_[loose_name(files_[i].name)].push_back(i);
  }
  for (size_t i = 0; i < files_.size(); ++i) {
    for (const std::string& written : outlines_[i].includes) {
      const std::vector<size_t> choices = resolve(i, written);
      if (choices.empty()) continue;
      if (i >= size()) {
        choices_of_supplied_.push_back(choices);
        continue;
      }
      const std::vector<size_t> likeliest = nearest(choices, i);
      includes_[i].push_back(likeliest.front());
      if (fingerprint(Group(likeliest.begin(), likeliest.end())).size() > 1) rivals_[i] = likeliest;
    }
  }
}

std::vector<size_t> SourceSet::resolve(size_t includer, const std::string& written) {
  const auto path_from = [&](std::string_view folder) {
    return (fs::path(folder) / written).lexically_normal().string();
  };
  const auto exact = by_path_.find(path_from(folder_of(files_[includer].name)));
  if (exact != by_path_.end()) return {exact->second};

  auto alike = by_loose_name_.find(loose_name(written));
  // "lab-7.cuh" only seems to have a counter, and may have got one: "lab-7-1.cuh".
  if (alike == by_loose_name_.end()) alike = by_loose_name_.find(to_lower(file_name(written)));
  if (alike == by_loose_name_.end()) return {};
  const auto choices_where = [&](const auto& fits) {
    std::vector<size_t> choices = alike->second;
    std::erase_if(choices, [&](size_t i) { return i == includer || !fits(files_[i].name); });
    return choices;
  };
  std::vector<std::string> endings(include_folders_.size());
  std::ranges::transform(include_folders_, endings.begin(), path_from);
  endings.insert(endings.end(), {written, std::string(file_name(written))});
  for (size_t k = 0; k < endings.size(); ++k) {
    const auto listed = k < include_folders_.size() ? by_path_.find(endings[k]) : by_path_.end();
    if (listed != by_path_.end()) return {listed->second};
    std::vector<size_t> choices = choices_where(
        [&](const std::string& name) { return source::ends_with_path(name, endings[k]); });
    if (!choices.empty()) return choices;
  }
  std::vector<size_t> renamed = choices_where(
      [&](const std::string& name) { return loose_name(name) == to_lower(file_name(written)); });
  for (const size_t i : nearest(renamed, includer)) {
    included_as_[i] = join_path(folder_of(files_[i].name), file_name(written));
  }
  return renamed;
}

SourceSet::Group SourceSet::needed_by_supplied(size_t program) const {
  Group group;
  for (size_t i = size(); i < files_.size(); ++i) group.insert(i);
  for (const std::vector<size_t>& choices : choices_of_supplied_) {
    group.merge(with_includes(nearest(choices, program).front()));
  }
  return group;
}

std::string SourceSet::loose_name(std::string_view path) {
  const std::string name = to_lower(file_name(path));
  const bool text_added = name.ends_with(".txt") && !extension_of(stem_of(name)).empty();
  return without_counter(text_added ? stem_of(name) : name);
}

std::string SourceSet::list(const std::vector<size_t>& indexes) const {
  std::vector<std::string> names(indexes.size());
  std::ranges::transform(indexes, names.begin(), [&](size_t index) { return files_[index].name; });
  std::ranges::sort(names);
  return list_names(names);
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
  for (const size_t index : group) {
    if (index < size()) parts.insert(fingerprint(files_[index].bytes));
  }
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
