#include "store/output.h"

#include <fmt/format.h>
#include <sys/xattr.h>

#include <algorithm>
#include <mutex>

#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"

namespace warpgrade::store {
namespace {

constexpr const char* kEarlierFolder = "earlier";
constexpr const char* kNewSuffix = ".new";
constexpr const char* kStampName = "user.warpgrade.written";

std::mutex inputs_mutex;
std::vector<fs::path> inputs;

bool is_input(const fs::path& file) {
  const std::scoped_lock lock(inputs_mutex);
  std::error_code ignored;
  return std::ranges::any_of(
      inputs, [&](const fs::path& input) { return fs::equivalent(input, file, ignored); });
}

bool is_taken(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

/// Nothing for what is not a readable file.
std::optional<std::string> contents_of(const fs::path& path) {
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored)) return std::nullopt;
  try {
    return read_file(path);
  } catch (const GraderFailure&) {
    return std::nullopt;
  }
}

/// The ledger's hash is also kept with the file, where its file system has room for it.
void stamp(const fs::path& file, std::string_view contents) {
  const std::string digest = Hasher().add(contents).hex();
  ::setxattr(file.c_str(), kStampName, digest.data(), digest.size(), 0);
}

std::string stamp_on(const fs::path& file) {
  std::string digest(64, '\0');
  digest.resize(
      std::max<ssize_t>(::getxattr(file.c_str(), kStampName, digest.data(), digest.size()), 0));
  return digest;
}

bool is_as_written(const Ledger& ledger, const std::string& name, const fs::path& file,
                   std::string_view contents) {
  return ledger.holds(name, contents) || stamp_on(file) == Hasher().add(contents).hex();
}

/// Renames a file to `wanted`, or to that with a number if it is taken.
fs::path move_aside(const fs::path& file, const fs::path& wanted) {
  fs::path target = wanted;
  for (int copy = 2; is_taken(target); ++copy) target = fmt::format("{}.{}", wanted.string(), copy);
  std::error_code error;
  fs::create_directories(fs::absolute(target).parent_path(), error);
  fs::rename(file, target, error);
  if (error) throw GraderFailure(fmt::format("cannot keep {}: {}", file.string(), error.message()));
  return target;
}

std::string some_of(const std::vector<std::string>& names) {
  constexpr size_t kShown = 8;
  const size_t shown = std::min(names.size(), kShown);
  return printable(
      fmt::format("{}{}", fmt::join(names.begin(), names.begin() + shown, ", "),
                  names.size() > shown ? fmt::format(" and {} more", names.size() - shown) : ""));
}

fs::path ledger_file(const fs::path& folder) { return folder / kWorkFolder / "written"; }

}  // namespace

fs::path work_folder(const fs::path& out) {
  fs::path folder = out / kWorkFolder;
  make_private_folder(folder);
  return folder;
}

void protect_input(const fs::path& file) {
  const std::scoped_lock lock(inputs_mutex);
  inputs.push_back(fs::absolute(file));
}

/// The ledger learns of the new contents before any is written, and forgets the old ones
/// afterwards, so a run that is killed in between leaves only files that the next one knows.
class OutputFolder::Commit {
 public:
  explicit Commit(OutputFolder& output) : output_(output), ledger_(output.ledger_) {}

  Outcome run() {
    const bool untold = std::ranges::any_of(output_.files_, [&](const auto& entry) {
      const auto& [name, file] = entry;
      return file.is_record && !output_.was_written(name) &&
             !contents_of(at(name)).value_or("").empty();
    });
    for (const auto& [name, file] : output_.files_) {
      attempt([&, &name = name, &file = file] {
        place(name, file, file.is_record || (untold && !output_.was_written(name)));
      });
    }
    ledger_.save();
    for (const auto& [name, write] : writes_) {
      attempt([&, &name = name, &write = write] {
        if (!write.is_there) write_file(at(name), write.contents, write.access_of);
        stamp(at(name), write.contents);
        ledger_.forget(name);
        ledger_.add(name, write.contents);
      });
    }
    for (const std::string& name : output_.retired_) attempt([&] { retire(name); });
    tidy();
    ledger_.save();
    warn("kept as you left them, with grade's own version beside each as NAME.new", kept_);
    warn(fmt::format("moved to {}/, since they may hold your changes", kEarlierFolder), moved_);
    warn(fmt::format("moved to {}/, as out of date", kEarlierFolder), outdated_);
    warn("not of this grading, and left alone", stale_);
    return std::move(outcome_);
  }

 private:
  struct Write {
    std::string_view contents;
    fs::path access_of;
    bool is_there = false;
  };

  fs::path at(const std::string& name) const { return output_.folder_ / name; }

  void attempt(const std::function<void()>& action) {
    try {
      action();
    } catch (const GraderFailure& failure) {
      outcome_.failures.emplace_back(failure.what());
    }
  }

  void warn(std::string_view what, const std::vector<std::string>& names) {
    if (names.empty()) return;
    outcome_.warnings.push_back(
        fmt::format("in {}, {}: {}", output_.folder_.string(), what, some_of(names)));
  }

  /// Plans to write under that name, unless something must stay there.
  bool claim(const std::string& name, std::string_view contents, const fs::path& access_of = {}) {
    const std::optional<std::string> present = contents_of(at(name));
    const bool is_there = present == contents;
    const bool replaceable =
        present && (present->empty() || is_as_written(ledger_, name, at(name), *present)) &&
        !is_input(at(name));
    if (is_taken(at(name)) && !is_there && !replaceable) return false;
    ledger_.add(name, contents);
    writes_[name] = {contents, access_of, is_there};
    return true;
  }

  void place(const std::string& name, const File& file, bool make_way) {
    if (claim(name, file.contents)) return;
    if (!contents_of(at(name))) {
      throw GraderFailure(fmt::format(
          "cannot write {}: what has that name is no file that we can read", at(name).string()));
    }
    if (make_way && !is_input(at(name))) {
      claim(name, file.contents, move_aside(at(name), at(kEarlierFolder) / name));
      moved_.push_back(name);
      return;
    }
    std::string beside = name + kNewSuffix;
    while (!claim(beside, file.contents, at(name))) beside += kNewSuffix;
    kept_.push_back(name);
  }

  void retire(const std::string& name) {
    if (output_.files_.contains(name) || !output_.is_ours(name) || is_input(at(name))) return;
    move_aside(at(name), at(kEarlierFolder) / name);
    ledger_.forget(name);
    outdated_.push_back(name);
  }

  void tidy() {
    std::error_code ignored;
    for (const std::string& name : ledger_.names()) {
      const auto holds_it = [&](const std::string& folder) {
        return name.starts_with(folder + '/');
      };
      const bool outdated =
          name.ends_with(kNewSuffix) || std::ranges::any_of(output_.pruned_, holds_it);
      if (output_.keep_stale_ || !outdated || writes_.contains(name) ||
          output_.files_.contains(name))
        continue;
      if (output_.is_ours(name) && !is_input(at(name))) fs::remove(at(name), ignored);
      if (!is_taken(at(name))) ledger_.forget(name);
    }
    std::vector<std::string> folders = output_.pruned_;
    folders.emplace_back();
    for (const std::string& folder : folders) {
      for (const fs::directory_entry& entry : fs::directory_iterator(at(folder), ignored)) {
        const std::string file = entry.path().filename();
        const std::string name = folder + '/' + file;
        if (file.starts_with(kDraftFilePrefix)) fs::remove(entry.path(), ignored);
        if (folder.empty() || file.starts_with('.')) continue;
        if (!writes_.contains(name) && !output_.files_.contains(name)) stale_.push_back(name);
      }
    }
    std::ranges::sort(stale_);
  }

  OutputFolder& output_;
  Ledger& ledger_;
  std::map<std::string, Write> writes_;
  std::vector<std::string> kept_;
  std::vector<std::string> moved_;
  std::vector<std::string> outdated_;
  std::vector<std::string> stale_;
  Outcome outcome_;
};

OutputFolder::OutputFolder(fs::path folder)
    : folder_(std::move(folder)),
      lock_(work_folder(folder_) / "lock"),
      ledger_(folder_, ledger_file(folder_)) {}

bool OutputFolder::is_ours(const std::string& name) const {
  const std::optional<std::string> present = contents_of(folder_ / name);
  return present && is_as_written(ledger_, name, folder_ / name, *present);
}

bool OutputFolder::was_written(const std::string& name) const {
  return ledger_.knows(name) || !stamp_on(folder_ / name).empty();
}

void OutputFolder::add(const std::string& name, std::string contents) {
  files_[name] = {std::move(contents)};
}

void OutputFolder::add_record(const std::string& name, std::string contents) {
  files_[name] = {std::move(contents), true};
}

OutputFolder::Outcome OutputFolder::commit() {
  Outcome outcome = Commit(*this).run();
  files_.clear();
  pruned_.clear();
  retired_.clear();
  return outcome;
}

void OutputFolder::Outcome::throw_if_failed() const {
  if (!failures.empty()) throw GraderFailure(some_of(failures));
}

OutputFile::OutputFile(fs::path path, std::string_view option, const SameKind& same_kind)
    : path_(std::move(path)) {
  std::error_code ignored;
  if (is_stream(path_) || !fs::exists(path_, ignored)) return;
  if (fs::is_directory(path_, ignored)) {
    throw UsageError(fmt::format("{} needs a file, and {} is a folder", option, path_.string()));
  }
  if (is_input(path_)) {
    throw UsageError(
        fmt::format("{} would overwrite {}, which this command reads: name another file", option,
                    path_.string()));
  }
  const fs::path real = fs::canonical(path_, ignored);
  if (Ledger(real.parent_path(), ledger_file(real.parent_path())).knows(real.filename())) {
    throw UsageError(
        fmt::format("{} would overwrite {}, one of that folder's reports: name another file",
                    option, path_.string()));
  }
  const std::optional<std::string> present = contents_of(path_);
  if (present && (trim(*present).empty() || is_as_written(Ledger(path_), "", path_, *present) ||
                  (same_kind && same_kind(*present)))) {
    return;
  }
  throw UsageError(
      fmt::format("{} would overwrite {}, which is not as grade wrote it: name another file, or "
                  "remove that one",
                  option, path_.string()));
}

std::optional<std::string> OutputFile::write(std::string_view contents, bool has_secrets) const {
  if (is_stream(path_)) {
    write_file(path_, contents);
    return std::nullopt;
  }
  Ledger ledger(path_);
  const std::optional<std::string> present = contents_of(path_);
  fs::path kept;
  if (present && !trim(*present).empty() && present != contents &&
      !is_as_written(ledger, "", path_, *present)) {
    kept = move_aside(path_, path_.string() + ".old");
  }
  ledger.add("", contents);
  ledger.save();
  if (has_secrets && kept.empty() && !is_taken(path_)) {
    write_private_file(path_, contents);
  } else {
    write_file(path_, contents, kept);
  }
  stamp(path_, contents);
  ledger.forget("");
  ledger.add("", contents);
  ledger.save();
  if (kept.empty()) return std::nullopt;
  return fmt::format("{} may have held your changes, so it is kept as {}", path_.string(),
                     kept.string());
}

}  // namespace warpgrade::store
