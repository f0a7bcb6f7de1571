#include "intake/submission.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "intake/choose.h"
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

/// Appends the files on disk that the given ones include, or read as OpenCL kernels.
void add_neighbours(std::vector<fs::path>& paths, const Limits& limits) {
  for (size_t i = 0; i < paths.size(); ++i) {
    if (!is_plain_file(paths[i]) || fs::file_size(paths[i]) > limits.source_bytes) continue;
    const Outline outline = outline_of(read_file(paths[i]));
    std::vector<std::string> mentioned = outline.includes;
    mentioned.insert(mentioned.end(), outline.strings.begin(), outline.strings.end());
    for (size_t k = 0; k < mentioned.size(); ++k) {
      const Role role = role_of(mentioned[k]);
      const bool included = k < outline.includes.size();
      if (role != Role::kernels && !(included && (role == Role::source || role == Role::header))) {
        continue;
      }
      const fs::path beside = (paths[i].parent_path() / mentioned[k]).lexically_normal();
      // A submission must not reach for files elsewhere, such as another student's.
      const bool within = *beside.lexically_relative(paths[i].parent_path()).begin() != "..";
      if (within && is_plain_file(beside) && !fs::is_symlink(beside) &&
          std::ranges::count(paths, beside) == 0) {
        paths.push_back(beside);
      }
    }
  }
}

Submission read_paths(const std::vector<fs::path>& paths, size_t named_count, const Wanted& wanted,
                      const Limits& limits) {
  const fs::path root = common_folder(paths);
  Gatherer gatherer(limits);
  std::vector<std::string> named;
  try {
    for (size_t i = 0; i < paths.size(); ++i) {
      const std::string name = clean_path(paths[i].lexically_relative(root).string()).path;
      gatherer.add(paths[i], name);
      if (i < named_count) named.push_back(name);
    }
  } catch (const Refusal& refusal) {
    return {.problem = Problem::refused, .explanation = refusal.what()};
  }
  Submission submission = choose_program(gatherer.gathered(), wanted, named);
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
  }
  return submission;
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
  const size_t named_count = all.size();
  add_neighbours(all, limits);
  return read_paths(all, named_count, wanted, limits);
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
  add_neighbours(paths, {});
  return read_paths(paths, 0, wanted, {});
}

}  // namespace warpgrade::intake
