#include "lab/catalog.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/installation.h"
#include "base/text.h"
#include "lab/spec_sections.h"
#include "lab/spelling.h"

namespace warpgrade::lab {
namespace {

bool is_lab_folder(const fs::path& folder) {
  std::error_code ignored;
  return fs::is_regular_file(folder / "lab.yaml", ignored);
}

/// Reads nothing else of the spec: a fault in one lab must neither stop the search for another,
/// nor let an installed lab silently take its alias.
std::vector<std::string> aliases_of(const fs::path& folder) {
  const std::string text = decode_text(read_file(folder / "lab.yaml"));
  std::string entry;
  for (const std::string_view line : split_lines(text)) {
    const bool continues = line.empty() || line.find_first_of(" \t-#]") == 0;
    if (!entry.empty() && !continues) break;
    if (!entry.empty() || line.starts_with("aliases")) entry.append(line).append("\n");
  }
  try {
    return SpecNode::parse(entry.empty() ? text : entry, folder / "lab.yaml").texts("aliases");
  } catch (const UsageError&) {
    return {};
  }
}

/// Adds the names and aliases that it passes over to `known`.
std::optional<fs::path> find_in_root(std::string_view name, const fs::path& root,
                                     std::vector<std::string>& known) {
  if (is_lab_folder(root / name)) return root / name;
  std::optional<fs::path> found;
  for (const fs::path& folder : lab_folders({root})) {
    std::vector<std::string> names = aliases_of(folder);
    if (std::ranges::find(names, name) != names.end()) {
      if (found) {
        throw UsageError(fmt::format("both {} and {} have the alias '{}'", found->string(),
                                     folder.string(), name));
      }
      found = folder;
    }
    names.insert(names.begin(), folder.filename().string());
    for (const std::string& other : names) {
      if (std::ranges::find(known, other) == known.end()) known.push_back(other);
    }
  }
  return found;
}

}  // namespace

std::vector<fs::path> lab_roots() { return {fs::current_path() / "labs", share_dir() / "labs"}; }

std::vector<fs::path> lab_folders(const std::vector<fs::path>& roots) {
  std::map<std::string, fs::path> by_name;
  for (const fs::path& root : roots) {
    for (const fs::path& folder : entries_of(root)) {
      if (is_lab_folder(folder)) by_name.try_emplace(folder.filename().string(), folder);
    }
  }
  std::vector<fs::path> folders;
  folders.reserve(by_name.size());
  for (const auto& [name, folder] : by_name) folders.push_back(folder);
  return folders;
}

Lab find_lab(std::string_view name, const std::vector<fs::path>& roots) {
  const fs::path path(name);
  if (path.filename() == "lab.yaml") return load_lab(fs::absolute(path).parent_path());
  if (path.has_parent_path() || name == "." || name == "..") return load_lab(path);

  std::vector<std::string> known;
  for (const fs::path& root : roots) {
    // By name again, so that an earlier root's copy of the lab answers to the alias too.
    if (const std::optional<fs::path> folder = find_in_root(name, root, known)) {
      const std::vector<fs::path> visible = lab_folders(roots);
      const auto same_name = std::ranges::find(visible, folder->filename(), &fs::path::filename);
      return load_lab(same_name == visible.end() ? *folder : *same_name);
    }
  }
  if (!name.empty() && is_lab_folder(path)) return load_lab(path);
  throw UsageError(unknown_word("lab", name, known));
}

}  // namespace warpgrade::lab
