#include "source/project.h"

#include <fnmatch.h>

#include "base/files.h"
#include "base/hash.h"
#include "base/text.h"

namespace warpgrade::source {

std::string fingerprint(const Project& project) {
  Hasher hasher;
  const auto add_list = [&](const std::vector<std::string>& list) {
    hasher.add(std::to_string(list.size()));
    for (const std::string& item : list) hasher.add(item);
  };
  hasher.add(project.root).add(std::to_string(project.standard));
  for (const auto* list : {&project.include_folders, &project.defines, &project.libraries,
                           &project.starter_functions, &project.unread_includes}) {
    add_list(*list);
  }
  for (const auto& [name, defines] : project.units) {
    hasher.add("unit").add(name);
    add_list(defines);
  }
  for (const auto& [name, headers] : project.first_includes) {
    hasher.add("includes first").add(name);
    add_list(headers);
  }
  for (const SourceFile& file : project.starter) hasher.add(file.name).add(file.bytes);
  for (const SourceFile& file : project.given_files) {
    hasher.add("given").add(file.name).add(file.bytes);
  }
  return hasher.hex();
}

std::string fingerprint(const Assignment& assignment) {
  Hasher hasher;
  for (const auto* list : {&assignment.functions, &assignment.sources, &assignment.hand_in}) {
    hasher.add(std::to_string(list->size()));
    for (const std::string& item : *list) hasher.add(item);
  }
  for (const auto* files : {&assignment.starter, &assignment.supplied}) {
    hasher.add(std::to_string(files->size()));
    for (const SourceFile& file : *files) hasher.add(file.name).add(file.bytes);
  }
  if (assignment.checks_itself) hasher.add("checks itself");
  return hasher.add(fingerprint(assignment.project)).hex();
}

std::string below_root(const Project& project, std::string_view path) {
  std::string joined = (fs::path(project.root) / path).lexically_normal().string();
  if (joined.ends_with('/')) joined.pop_back();
  return joined == "." ? "" : joined;
}

bool matches_glob(std::string_view glob, std::string_view path) {
  const size_t any_depth = glob.find("**/");
  if (any_depth == std::string_view::npos) {
    return glob == path || ::fnmatch(std::string(glob).c_str(), std::string(path).c_str(),
                                     FNM_PATHNAME | FNM_CASEFOLD) == 0;
  }
  std::string folders(glob.substr(0, any_depth));
  for (size_t depth = split(path, '/').size(); depth > 0; --depth, folders += "*/") {
    if (matches_glob(folders + std::string(glob.substr(any_depth + 3)), path)) return true;
  }
  return false;
}

bool has_wildcard(std::string_view glob) {
  return glob.find_first_of("*?[") != std::string_view::npos;
}

bool ends_with_path(std::string_view path, std::string_view ending) {
  return ("/" + to_lower(path)).ends_with("/" + to_lower(ending));
}

bool replaces(std::string_view supplied, std::string_view own) {
  return ends_with_path(own, supplied) || ends_with_path(supplied, own);
}

}  // namespace warpgrade::source
