#include "store/working_copy.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "base/error.h"
#include "base/hash.h"
#include "base/installation.h"
#include "base/text.h"
#include "store/output.h"

namespace warpgrade::store {
namespace {

/// The folder may be of any size, and the program should start at once.
constexpr uint64_t kMostCopiedBytes = uint64_t{32} << 20;
constexpr size_t kMostCopiedEntries = 2000;

bool lies_within(const fs::path& path, const fs::path& folder) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

}  // namespace

WorkingCopy::WorkingCopy(const fs::path& folder, const std::vector<fs::path>& outside)
    : folder_(fs::canonical(folder)), path_(root() / folder_.relative_path()) {
  fs::create_directories(path_);
  std::error_code error;
  const fs::path cache = fs::weakly_canonical(cache_dir(), error);
  uint64_t bytes = 0;
  size_t entries = 0;
  for (std::deque<fs::path> pending{""}; !pending.empty(); pending.pop_front()) {
    const fs::path inner = pending.front();
    if (entries > kMostCopiedEntries && fs::remove(path_ / inner, error)) {
      fs::create_symlink(folder_ / inner, path_ / inner, error);
      continue;
    }
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_ / inner, error)) {
      const fs::path file = entry.path().filename();
      const fs::path name = inner / file;
      if (file == kWorkFolder || entry.path() == cache || entry.path() == root().parent_path())
        continue;
      const fs::file_status status = entry.symlink_status(error);
      const bool hidden = file.string().starts_with('.');
      ++entries;
      if (fs::is_directory(status) && !hidden) {
        fs::create_directory(path_ / name);
        pending.push_back(name);
      } else if (fs::is_regular_file(status) && entries <= kMostCopiedEntries &&
                 bytes + entry.file_size(error) <= kMostCopiedBytes &&
                 fs::copy_file(entry.path(), path_ / name, error)) {
        const std::string contents = read_file(path_ / name);
        bytes += contents.size();
        copied_[name] = Hasher().add(contents).hex();
      } else {
        fs::create_symlink(entry.path(), path_ / name, error);
      }
    }
  }
  // Inner paths come first: a link made inside an outer one's link would land in the original.
  std::vector<fs::path> linked = outside;
  std::ranges::sort(linked, std::greater());
  for (const fs::path& path : linked) {
    if (lies_within(path, folder_)) continue;
    const fs::path place = root() / path.relative_path();
    if (!fs::is_directory(path, error)) {
      fs::create_directories(place.parent_path(), error);
      fs::create_symlink(path, place, error);
      continue;
    }
    fs::create_directories(place, error);
    for (const fs::directory_entry& entry : fs::directory_iterator(path, error)) {
      fs::create_symlink(entry.path(), place / entry.path().filename(), error);
    }
  }
}

std::string WorkingCopy::redirect(std::string argument) const {
  const std::string real = (folder_ / "").string();
  for (size_t at = argument.rfind(real); at != std::string::npos;
       at = argument.rfind(real, at - 1)) {
    if (at == 0 || argument[at - 1] == '=' || argument[at - 1] == ',') {
      argument.insert(at, root().string());
    }
    if (at == 0) break;
  }
  return argument;
}

/// The program may have put a folder in the place of a link that leads elsewhere. And tools obey
/// what they find in hidden folders, such as .git.
bool WorkingCopy::is_safe_place(const fs::path& name) const {
  std::error_code ignored;
  fs::path place = folder_;
  for (const fs::path& part : name.parent_path()) {
    place /= part;
    if (part.string().starts_with('.') || fs::is_symlink(place, ignored)) return false;
  }
  return !name.filename().string().starts_with('.');
}

std::vector<std::string> WorkingCopy::save() const {
  Ledger ledger(folder_ / kWorkFolder / "run");
  std::vector<std::string> remarks;
  std::error_code error;
  if (fs::weakly_canonical(path_, error) != fs::canonical(root()) / folder_.relative_path())
    return {};
  const auto is_free = [&](const std::string& name) {
    const fs::file_status status = fs::symlink_status(folder_ / name, error);
    return !fs::exists(status) || (fs::is_regular_file(status) && ledger.knows(name) &&
                                   ledger.holds(name, read_file(folder_ / name)));
  };
  for (fs::recursive_directory_iterator
           entry(path_, fs::directory_options::skip_permission_denied, error),
       end;
       entry != end; entry.increment(error)) {
    if (!fs::is_regular_file(entry->symlink_status(error))) continue;
    const fs::path name = entry->path().lexically_relative(path_);
    try {
      const std::string contents = read_file(entry->path());
      const auto copy = copied_.find(name);
      if (copy != copied_.end() && copy->second == Hasher().add(contents).hex()) continue;
      if (!is_safe_place(name)) {
        remarks.push_back(
            fmt::format("The program's {} is not saved, being hidden or behind a link.",
                        printable_line(name.string())));
        continue;
      }
      std::string target = name;
      while (!is_free(target)) target += ".new";
      write_file(folder_ / target, contents, folder_ / name);
      ledger.forget(target);
      ledger.add(target, contents);
      if (target == name) continue;
      remarks.push_back(fmt::format(
          "{} is unchanged, and the program's version is {}. --write lets it change files.",
          printable_line(name.string()), printable_line(target)));
    } catch (const GraderFailure& failure) {
      remarks.push_back(
          fmt::format("A file of the program's is not saved: {}.", printable_line(failure.what())));
    }
  }
  ledger.save();
  return remarks;
}

}  // namespace warpgrade::store
