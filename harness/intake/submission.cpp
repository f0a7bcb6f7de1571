#include "intake/submission.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "intake/choose.h"
#include "intake/neighbours.h"
#include "intake/outline.h"

namespace warpgrade::intake {
namespace {

/// The deepest folder that holds all of the paths, which are absolute.
fs::path common_folder(const std::vector<fs::path>& paths) {
  fs::path common = fs::is_directory(paths.front()) ? paths.front() : paths.front().parent_path();
  for (const fs::path& path : paths) {
    while (*path.lexically_relative(common).begin() == "..") common = common.parent_path();
  }
  return common;
}

bool is_plain_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) && role_of(path.string()) != Role::archive;
}

/// A source in UTF-16 with no byte-order mark seems to hold no program, which must not earn a zero.
std::optional<Submission> unreadable_source(const std::vector<source::SourceFile>& files) {
  for (const source::SourceFile& file : files) {
    if (role_of(file.name) != Role::source) continue;
    if (file.bytes.substr(0, 2).find('\0') == std::string::npos) continue;
    return Submission{.problem = Problem::refused,
                      .explanation = fmt::format(
                          "{} holds zero bytes, as UTF-16 does; save it as UTF-8", file.name)};
  }
  return std::nullopt;
}

/// The toolkit's headers give way to ours, and the system's are found without being read here.
bool holds_outside_headers(const fs::path& folder, const fs::path& root) {
  std::error_code ignored;
  const std::string path = folder.string() + "/";
  return *folder.lexically_relative(root).begin() == ".." &&
         (path.starts_with("/usr/include/") || path.starts_with("/usr/local/include/") ||
          fs::exists(folder / "cuda_runtime.h", ignored));
}

/// The first `named_count` of `paths` are kept even if the program does not seem to need them.
Submission read_paths(const std::vector<fs::path>& paths, size_t named_count, const fs::path& root,
                      Wanted wanted, const Limits& limits) {
  for (const fs::path& folder : wanted.header_folders) {
    if (holds_outside_headers(folder, root)) continue;
    wanted.assignment.project.include_folders.push_back(folder.lexically_relative(root));
  }
  Gatherer gatherer(limits);
  std::vector<std::string> named;
  std::vector<std::string> unread;
  try {
    for (size_t i = 0; i < paths.size(); ++i) {
      const std::string relative = paths[i].lexically_relative(root).string();
      const std::string name = relative.starts_with("../") ? relative : clean_path(relative).path;
      gatherer.add(paths[i], name);
      if (i < named_count) named.push_back(name);
    }
    unread = gather_neighbours(gatherer, root, wanted);
  } catch (const Refusal& refusal) {
    return {.problem = Problem::refused, .explanation = refusal.what()};
  }
  Submission submission = choose_program(gatherer.gathered(), wanted, named);
  const bool has_none = submission.problem == Problem::no_source;
  if (auto refusal = unreadable_source(has_none ? gatherer.gathered().files : submission.files))
    return *std::move(refusal);
  submission.project.unread_includes = std::move(unread);
  const auto in_archive = [&](const std::string& archive) {
    return std::ranges::any_of(submission.files, [&](const source::SourceFile& file) {
      return file.name.starts_with(archive + '/');
    });
  };
  if (std::ranges::any_of(gatherer.gathered().archives, in_archive) ||
      std::ranges::any_of(gatherer.gathered().documents, in_archive, &source::SourceFile::name)) {
    remove_shared_folder(submission);
  } else {
    submission.root = root;
    if (wanted.assignment.sources.empty()) submission.project.root.clear();
  }
  return submission;
}

/// Macros that every unit has become the project's, which precompiled headers can heed.
void share_defines(source::Project& project) {
  if (project.units.empty()) return;
  for (const std::string& macro : std::vector(project.units.begin()->second)) {
    const auto has_it = [&](const auto& unit) {
      return std::ranges::count(unit.second, macro) > 0;
    };
    if (!std::ranges::all_of(project.units, has_it)) continue;
    project.defines.push_back(macro);
    for (auto& [name, defines] : project.units) std::erase(defines, macro);
  }
}

/// No source names what `-include` does, so those headers and theirs are not gathered yet.
void add_first_includes(Submission& submission, const BuildInputs& inputs, const fs::path& root,
                        Wanted wanted) {
  Gatherer gatherer(Limits{});
  for (const auto& [unit, headers] : inputs.first_includes) {
    const std::string name = unit.lexically_relative(root);
    if (!submission.project.units.contains(name)) continue;
    for (const fs::path& header : headers) {
      const bool is_own = header.is_absolute() && fs::is_regular_file(header) &&
                          !holds_outside_headers(header.parent_path(), root);
      const std::string known = is_own ? header.lexically_relative(root) : header.filename();
      if (is_own) gatherer.add_source(header, known);
      submission.project.first_includes[name].push_back(header.is_relative() ? header.string()
                                                                             : known);
    }
  }
  wanted.assignment.project = submission.project;
  gather_neighbours(gatherer, root, wanted);
  for (const source::SourceFile& file : gatherer.gathered().files) {
    if (std::ranges::count(submission.files, file.name, &source::SourceFile::name) == 0)
      submission.files.push_back(file);
  }
  std::ranges::sort(submission.files, {}, &source::SourceFile::name);
}

fs::path absolute_path(const fs::path& path) {
  const fs::path normal = fs::absolute(path).lexically_normal();
  return normal.has_filename() || normal == normal.root_path() ? normal : normal.parent_path();
}

}  // namespace

Submission read_submission(const std::vector<fs::path>& paths, const Wanted& wanted,
                           const Limits& limits) {
  if (paths.empty()) throw UsageError("no file was given to grade");
  std::vector<fs::path> all;
  for (const fs::path& path : paths) {
    std::error_code ignored;
    if (!fs::exists(path, ignored)) {
      throw UsageError(fmt::format("there is no file or folder {}", path.string()));
    }
    if (std::ranges::count(all, absolute_path(path)) == 0) all.push_back(absolute_path(path));
  }
  return read_paths(all, all.size(), common_folder(all), wanted, limits);
}

Submission read_project(const fs::path& folder, const BuildInputs& inputs, Wanted wanted) {
  const fs::path root = absolute_path(folder);
  source::Project& project = wanted.assignment.project;
  project.libraries = inputs.libraries;
  project.standard = inputs.standard;
  wanted.header_folders.insert(wanted.header_folders.end(), inputs.include_folders.begin(),
                               inputs.include_folders.end());
  std::vector<fs::path> paths;
  size_t programs = 0;
  for (const auto& [path, defines] : inputs.units) {
    paths.push_back(path);
    programs += outline_of(read_file(path)).functions.count("main");
  }
  if (programs == 0) return choose_program({}, wanted);
  Submission submission = read_paths(paths, programs == 1 ? paths.size() : 0, root, wanted, {});
  for (const source::SourceFile& file : submission.files) {
    const auto unit = inputs.units.find((root / file.name).lexically_normal());
    if (unit != inputs.units.end()) submission.project.units[file.name] = unit->second;
  }
  share_defines(submission.project);
  try {
    add_first_includes(submission, inputs, root, wanted);
  } catch (const Refusal& refusal) {
    return {.problem = Problem::refused, .explanation = refusal.what()};
  }
  return submission;
}

bool is_supplied(const Wanted& wanted, std::string_view name) {
  const std::string first_name = join_path(folder_of(name), without_counter(file_name(name)));
  return std::ranges::any_of(wanted.assignment.supplied, [&](const source::SourceFile& file) {
    return source::replaces(file.name, name) || source::replaces(file.name, first_name);
  });
}

Submission read_loose_sources(const fs::path& folder, const Wanted& wanted) {
  std::vector<fs::path> paths;
  std::error_code unreadable;
  for (const auto& entry : fs::directory_iterator(absolute_path(folder), unreadable)) {
    const std::string name = entry.path().filename().string();
    if (role_of(name) == Role::source && !is_debris(name) && is_plain_file(entry.path())) {
      paths.push_back(entry.path());
    }
  }
  if (paths.empty()) return choose_program({}, wanted);
  std::ranges::sort(paths);
  return read_paths(paths, 0, common_folder(paths), wanted, {});
}

}  // namespace warpgrade::intake
