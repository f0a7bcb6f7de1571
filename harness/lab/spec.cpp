// Reads a lab's folder. What lab.yaml says is checked here in full, so that a mistake stops the
// instructor at once, with its line, and never turns into a student's lost points.

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "lab/spec_sections.h"
#include "lab/vocabulary.h"

namespace warpgrade::lab {
namespace {

/// ROOT/labs/NAME keeps its data in ROOT/KIND/NAME, unless it has a KIND folder of its own.
fs::path data_folder(const Lab& lab, std::string_view kind) {
  if (fs::is_directory(lab.folder / kind)) return lab.folder / kind;
  return lab.folder.parent_path().parent_path() / kind / lab.name;
}

Lab read_spec(const SpecNode& root, const fs::path& folder) {
  // Before the keys: a later version may well have others.
  if (const auto version = root.find("version"); version && version->number() != kSpecVersion) {
    version->fail(fmt::format("this Warpgrade reads version {} of lab.yaml, not version {}",
                              kSpecVersion, version->text()));
  }
  root.allow_keys(kLabKeys);
  if (!root.find("version")) root.fail(fmt::format("'version: {}' is missing", kSpecVersion));

  Lab lab;
  lab.folder = folder;
  lab.spec = root.dump();
  lab.name = folder.filename().string();
  lab.title = root.text_or("title", lab.name);
  UniqueNames aliases;
  for (const SpecNode& alias : root.items("aliases")) lab.aliases.push_back(aliases.read(alias));
  lab.datasets = data_folder(lab, "datasets");
  lab.expected = data_folder(lab, "expected");
  if (fs::exists(folder / "statement.md")) lab.statement = folder / "statement.md";
  read_running(root, lab);
  read_scoring(root, lab);
  read_course(root, lab);
  return lab;
}

/// The end of an error's message: editors and web pages supply blanks that YAML does not know.
std::string unseen_blanks(std::string_view text) {
  size_t number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    if (line.find('\t') < line.find_first_not_of(" \t") && !trim(line).empty()) {
      return fmt::format("\nline {} is indented with a tab; YAML needs spaces", number);
    }
    if (line.find("\u00A0") < line.find('#')) {
      return fmt::format("\nline {} holds a no-break space (U+00A0), which YAML takes for a letter",
                         number);
    }
  }
  return "";
}

}  // namespace

std::string UniqueNames::read(const SpecNode& node) {
  std::string name = node.name();
  if (!seen_.insert(name).second) node.fail(fmt::format("'{}' is used twice", name));
  return name;
}

fs::path existing_path(const SpecNode& node, const fs::path& folder) {
  std::string relative = node.text();
  std::ranges::replace(relative, '\\', '/');
  fs::path path = (folder / relative).lexically_normal();
  std::error_code ignored;
  if (!relative.empty() && fs::exists(path, ignored)) return path;
  std::vector<std::string> names;
  for (const fs::path& entry : entries_of(path.parent_path())) names.push_back(entry.filename());
  const std::optional<std::string> nearest = nearest_word(path.filename().string(), names);
  node.fail(fmt::format("there is no file '{}' in {}{}", printable_line(relative), folder.string(),
                        nearest ? "; did you mean '" + *nearest + "'?" : ""));
}

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    const std::string name = entry.path().filename().string();
    if (!name.starts_with('.') && !name.ends_with('~')) entries.push_back(entry.path());
  }
  std::ranges::sort(entries);
  return entries;
}

Lab load_lab(const fs::path& folder) {
  std::error_code error;
  const fs::path real_folder = fs::canonical(folder, error);
  if (error || !fs::is_regular_file(real_folder / "lab.yaml", error)) {
    throw UsageError(fmt::format("there is no lab.yaml in {}", folder.string()));
  }
  const fs::path file = real_folder / "lab.yaml";
  const std::string text = decode_text(read_file(file));
  try {
    return read_spec(SpecNode::parse(text, file), real_folder);
  } catch (const UsageError& refusal) {
    throw UsageError(refusal.what() + unseen_blanks(text));
  }
}

}  // namespace warpgrade::lab
