#include "intake/listed_sources.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "intake/given_files.h"
#include "intake/names.h"
#include "intake/outline.h"
#include "intake/source_set.h"

namespace warpgrade::intake {
namespace {

using Files = std::vector<source::SourceFile>;

/// The part of `name` below `root`, if it lies there.
std::optional<std::string_view> relative_to(std::string_view root, std::string_view name) {
  if (root.empty()) return name;
  if (!name.starts_with(root) || name.size() <= root.size() || name[root.size()] != '/') {
    return std::nullopt;
  }
  return name.substr(root.size() + 1);
}

/// Also if a platform or an editor has renamed the file.
bool fits_glob(const std::string& glob, std::string_view path) {
  return source::matches_glob(glob, path) ||
         (!source::has_wildcard(glob) &&
          to_lower(glob) == join_path(to_lower(folder_of(path)), SourceSet::loose_name(path)));
}

bool has_name(const Files& files, std::string_view name) {
  return std::ranges::any_of(
      files, [&](const source::SourceFile& file) { return to_lower(file.name) == to_lower(name); });
}

class ListedSources {
 public:
  ListedSources(Files files, const Wanted& wanted)
      : files_(std::move(files)), wanted_(wanted), lab_(wanted.assignment) {}

  Submission take() {
    const std::vector<std::string> roots = likeliest_roots();
    if (roots.size() > 1) {
      return ambiguous(
          fmt::format("the folders {} could each hold the program: keep one and "
                      "grade again",
                      list_names(roots)));
    }
    submission_.project = lab_.project;
    if (!roots.empty()) {
      root() = roots.front();
    } else if (!adopt_renamed_source()) {
      return none_listed();
    }
    if (const std::vector<std::string> rivals = set_aside_untouched(); !rivals.empty())
      return undecided_between(list_names(rivals));
    add_from_starter();
    return assemble();
  }

 private:
  std::string& root() { return submission_.project.root; }

  std::vector<size_t> matching(const std::string& glob, std::string_view root) const {
    std::vector<size_t> found;
    for (size_t i = 0; i < files_.size(); ++i) {
      const auto path = relative_to(root, files_[i].name);
      const bool compiles = !source::has_wildcard(glob) || role_of(files_[i].name) == Role::source;
      if (path && compiles && fits_glob(glob, *path)) found.push_back(i);
    }
    return found;
  }

  std::set<std::string> contents_at(const std::string& root) const {
    std::set<std::string> contents;
    for (const std::string& glob : lab_.sources) {
      for (const size_t i : matching(glob, root)) {
        contents.insert(SourceSet::fingerprint(files_[i].bytes));
      }
    }
    return contents;
  }

  /// Larger is likelier.
  auto rank_of(const std::string& root) const {
    const auto count_in = [&](const std::vector<std::string>& globs) {
      return std::ranges::count_if(
          globs, [&](const std::string& glob) { return !matching(glob, root).empty(); });
    };
    std::set<std::string> untouched;
    for (const source::SourceFile& file : lab_.starter) {
      untouched.insert(SourceSet::fingerprint(file.bytes));
    }
    const std::string folder = root + "/";
    return std::tuple(!std::ranges::includes(untouched, contents_at(root)), count_in(lab_.hand_in),
                      count_in(lab_.sources), in_lab_folder(folder, wanted_.lab_names, true),
                      !in_build_folder(folder),
                      root.empty() ? 0 : -std::ranges::count(folder, '/'));
  }

  std::vector<std::string> likeliest_roots() const {
    std::set<std::string> roots;
    for (const source::SourceFile& file : files_) {
      for (std::string_view folder = file.name; !folder.empty();) {
        folder = folder_of(folder);
        const auto fits = [&](const std::string& glob) {
          return role_of(SourceSet::loose_name(file.name)) == Role::source &&
                 fits_glob(glob, *relative_to(folder, file.name));
        };
        if (std::ranges::any_of(lab_.sources, fits)) roots.emplace(folder);
      }
    }
    std::vector<std::string> best;
    decltype(rank_of("")) best_rank;
    for (const std::string& root : roots) {
      const auto rank = rank_of(root);
      if (rank > best_rank) best.clear();
      if (best.empty() || (rank == best_rank && contents_at(root) != contents_at(best.front()))) {
        best.push_back(root);
        best_rank = rank;
      }
    }
    return best;
  }

  std::vector<size_t> sources() const {
    std::vector<size_t> found;
    for (size_t i = 0; i < files_.size(); ++i) {
      if (role_of(files_[i].name) == Role::source) found.push_back(i);
    }
    return found;
  }

  /// One source file, where the lab asks for one, is that file under another name.
  bool adopt_renamed_source() {
    std::vector<std::string> asked = lab_.hand_in.empty() ? lab_.sources : lab_.hand_in;
    std::erase_if(asked, [&](const std::string& name) {
      return role_of(name) != Role::source || has_name(lab_.supplied, name);
    });
    const std::vector<size_t> found = sources();
    if (asked.size() != 1 || found.size() != 1 || source::has_wildcard(asked.front())) return false;
    root() = folder_of(files_[found.front()].name);
    rename(found.front(), join_path(root(), asked.front()));
    return true;
  }

  /// Whether the file is none of the lab's, and has most of the `wanted` functions.
  bool completes(const source::SourceFile& file, const std::set<std::string>& wanted) const {
    const auto path = relative_to(submission_.project.root, file.name);
    if (!path || role_of(file.name) != Role::source || has_name(lab_.starter, *path) ||
        is_supplied(wanted_, *path))
      return false;
    const std::set<std::string> own = outline_of(file.bytes).functions;
    return 2 * std::ranges::count_if(wanted,
                                     [&](const std::string& name) { return own.contains(name); }) >
           std::ssize(wanted);
  }

  /// A starter's file that lies as it was beside a completed copy gives that copy its name.
  /// Returns the copies if there are several.
  std::vector<std::string> set_aside_untouched() {
    for (const source::SourceFile& blank : lab_.starter) {
      if (!is_asked_for(lab_, blank.name)) continue;
      const auto is_blank =
          [print = SourceSet::fingerprint(blank.bytes)](const source::SourceFile& file) {
            return SourceSet::fingerprint(file.bytes) == print;
          };
      const std::string name = join_path(root(), blank.name);
      const auto untouched = std::ranges::find(files_, name, &source::SourceFile::name);
      if (untouched == files_.end() || !is_blank(*untouched)) continue;
      const std::set<std::string> functions = outline_of(blank.bytes).functions;
      std::vector<std::string> copies;
      for (const source::SourceFile& file : files_) {
        if (completes(file, functions) && !is_blank(file)) copies.push_back(file.name);
      }
      if (copies.size() > 1) return copies;
      if (copies.empty()) continue;
      files_.erase(untouched);
      rename(std::ranges::find(files_, copies.front(), &source::SourceFile::name) - files_.begin(),
             name);
    }
    return {};
  }

  void rename(size_t index, const std::string& name) {
    submission_.notes.push_back(
        fmt::format("{} was taken as {}", files_[index].name, file_name(name)));
    files_[index].name = name;
  }

  Submission none_listed() const {
    std::vector<std::string> names;
    for (const size_t index : sources()) names.push_back(files_[index].name);
    if (names.empty()) return {};
    return ambiguous(
        fmt::format("the lab compiles {}, but the submission has only {}: give the "
                    "files those names and grade again",
                    list_names(lab_.sources), list_names(names)));
  }

  static Submission ambiguous(std::string explanation) {
    return {.problem = Problem::ambiguous, .explanation = std::move(explanation)};
  }

  static Submission undecided_between(const std::string& files) {
    return ambiguous(files + " could each be meant: keep one and grade again");
  }

  /// What students were not asked to hand in is taken to be as they got it.
  void add_from_starter() {
    own_count_ = files_.size();
    for (const source::SourceFile& file : lab_.starter) {
      if (!is_asked_for(lab_, file.name) && matching(file.name, root()).empty() &&
          !is_supplied(wanted_, file.name)) {
        files_.push_back({join_path(root(), file.name), file.bytes});
      }
    }
  }

  /// Returns the files that the lab names outright. Those that only a wildcard matches go to
  /// `loose`.
  SourceSet::Group find_units(SourceSet::Group& loose, std::vector<size_t>& rivals) {
    SourceSet::Group named;
    for (const std::string& glob : lab_.sources) {
      const std::vector<size_t> found = matching(glob, root());
      if (source::has_wildcard(glob)) {
        loose.insert(found.begin(), found.end());
      } else if (!found.empty()) {
        const auto differs = [&](size_t i) { return files_[i].bytes != files_[found[0]].bytes; };
        if (std::ranges::any_of(found, differs)) rivals = found;
        const std::string name = join_path(root(), glob);
        if (!has_name(files_, name)) rename(found.front(), name);
        named.insert(found.front());
      } else if (!is_supplied(wanted_, glob)) {
        submission_.notes.push_back(fmt::format("{} was not handed in", glob));
      }
    }
    return named;
  }

  Submission assemble() {
    SourceSet::Group loose;
    std::vector<size_t> rivals;
    SourceSet::Group units = find_units(loose, rivals);
    const SourceSet set(files_, lab_, root());
    SourceSet::Group all = loose;
    all.insert(units.begin(), units.end());
    if (all.empty()) return none_listed();
    SourceSet::Group group = set.needed_by_supplied(*all.begin());
    for (const size_t unit : all) {
      SourceSet::Group included = set.with_includes(unit);
      included.erase(unit);
      group.merge(included);
    }
    // One that is included would be defined twice.
    std::erase_if(loose, [&](size_t unit) { return group.contains(unit); });
    units.merge(loose);
    group.insert(units.begin(), units.end());
    if (rivals.empty()) rivals = set.rivals_within(group);
    if (!rivals.empty()) {
      return undecided_between(set.list(rivals));
    }
    std::vector<size_t> unused;
    for (size_t i = 0; i < files_.size(); ++i) {
      const bool is_source = role_of(files_[i].name) == Role::source;
      const bool is_below_root = relative_to(root(), files_[i].name).has_value();
      if (group.contains(i)) {
        submission_.files.push_back({set.included_as(i), files_[i].bytes});
      } else if (is_source && is_below_root && i < own_count_) {
        unused.push_back(i);
      }
    }
    for (const size_t unit : units) {
      submission_.project.units[std::string(*relative_to(root(), files_[unit].name))] = {};
      if (submission_.program.empty() || set.outline(unit).functions.contains("main")) {
        submission_.program = files_[unit].name;
      }
    }
    if (!unused.empty()) submission_.notes.push_back("the lab does not use " + set.list(unused));
    std::ranges::sort(submission_.files, {}, &source::SourceFile::name);
    return std::move(submission_);
  }

  Files files_;
  size_t own_count_ = 0;  ///< the rest of `files_` come from the starter
  const Wanted& wanted_;
  const source::Assignment& lab_;
  Submission submission_;
};

}  // namespace

Submission take_listed_sources(Files files, const Wanted& wanted) {
  return ListedSources(std::move(files), wanted).take();
}

void restore_folders(Files& files, const Wanted& wanted) {
  const auto lies_apart = [&](const source::SourceFile& file) {
    return folder_of(file.name) != folder_of(files.front().name);
  };
  if (std::ranges::any_of(files, lies_apart)) return;
  std::vector<std::string> paths = wanted.assignment.hand_in;
  paths.insert(paths.end(), wanted.assignment.sources.begin(), wanted.assignment.sources.end());
  for (const source::SourceFile& file : wanted.assignment.starter) paths.push_back(file.name);
  for (source::SourceFile& file : files) {
    // A path that names the file counts before a wildcard that merely fits it.
    for (const bool wildcards : {false, true}) {
      std::set<std::string_view> folders;
      for (const std::string& path : paths) {
        if (source::has_wildcard(path) == wildcards && !source::has_wildcard(folder_of(path)) &&
            fits_glob(std::string(file_name(path)), file_name(file.name))) {
          folders.insert(folder_of(path));
        }
      }
      if (folders.empty()) continue;
      const std::string moved = join_path(*folders.begin(), file_name(file.name));
      if (folders.size() == 1 && !source::ends_with_path(file.name, moved)) {
        file.name = join_path(folder_of(file.name), moved);
      }
      break;
    }
  }
}

}  // namespace warpgrade::intake
