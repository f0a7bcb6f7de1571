#include "intake/roster.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "intake/choose.h"
#include "intake/commit_time.h"
#include "intake/documents.h"
#include "intake/download.h"

namespace warpgrade::intake {
namespace {

constexpr int kMostWrappers = 6;

bool is_within(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first ==
         folder.end();
}

bool is_container(const Piece& piece) {
  return fs::is_directory(piece.path) || role_of(piece.path.string()) == Role::archive;
}

bool has_container(const Student& student) {
  return std::ranges::any_of(student.pieces, is_container);
}

}  // namespace

Roster::Roster(const fs::path& path, Wanted wanted, const fs::path& excluded, const Limits& limits)
    : wanted_(std::move(wanted)), excluded_(excluded), limits_(limits) {
  std::error_code ignored;
  if (!fs::exists(path, ignored)) {
    throw UsageError(fmt::format("there is no folder or archive {}", path.string()));
  }
  const bool packed = !fs::is_directory(path);
  if (packed && role_of(path.string()) == Role::source) {
    throw UsageError(fmt::format("{} is one file: grade it without --class", path.string()));
  }
  listing_ = list_students(packed ? unpack(path) : path, excluded);
  if (std::optional<Listing> inner = class_within(listing_, packed, 1)) {
    listing_ = std::move(*inner);
  }
  if (students().empty()) throw UsageError(fmt::format("{} holds no submissions", path.string()));
}

/// A folder or archive that stands alone is either one student or a wrapper around the class.
std::optional<Listing> Roster::class_within(const Listing& outer, bool packed, int depth) {
  if (outer.platform != Platform::none || outer.students.size() != 1 || depth > kMostWrappers) {
    return std::nullopt;
  }
  // A download often lies beside the folder that it was unpacked into, which sorts first.
  fs::path folder = outer.students.front().pieces.front().path;
  if (!is_container({folder})) return std::nullopt;
  const size_t downloads = downloads_.size();
  try {
    if (!fs::is_directory(folder)) folder = unpack(folder);
    Listing inner = list_students(folder, excluded_);
    inner.skipped.insert(inner.skipped.end(), outer.skipped.begin(), outer.skipped.end());
    if (looks_like_class(inner, packed)) return inner;
    if (std::optional<Listing> deeper = class_within(inner, packed, depth + 1)) return deeper;
  } catch (const UsageError&) {
    // A damaged archive is one student's, who is refused when read.
    if (fs::is_directory(folder)) throw;
  }
  downloads_.resize(downloads);
  return std::nullopt;
}

bool Roster::looks_like_class(const Listing& listing, bool packed) const {
  if (listing.platform != Platform::none) return true;
  if (listing.students.size() < 2) return false;
  int loose_programs = 0;
  int contained_programs = 0;
  for (const Student& student : listing.students) {
    const Submission submission = read(student);
    if (submission.program.empty() && submission.problem != Problem::ambiguous) continue;
    ++(has_container(student) ? contained_programs : loose_programs);
    if (contained_programs > 1) return true;
  }
  // An archive of a class nearly always has a wrapper. A folder that the user named rarely has.
  if (packed) return loose_programs != 1 || contained_programs > 0;
  return loose_programs + contained_programs > 2;
}

fs::path Roster::unpack(const fs::path& archive) {
  return downloads_.emplace_back(std::make_shared<Download>(archive, limits_))->folder();
}

std::optional<std::string> Roster::refusal_within(const fs::path& path) const {
  for (const auto& download : downloads_) {
    const auto found = download->refusals().lower_bound(path);
    if (found != download->refusals().end() && is_within(found->first, path)) return found->second;
  }
  return std::nullopt;
}

std::vector<std::string> Roster::notes() const {
  std::vector<std::string> notes;
  if (!listing_.skipped.empty()) {
    notes.push_back(fmt::format("skipped, as nobody's work: {}", list_names(listing_.skipped)));
  }
  if (std::ranges::any_of(students(), has_escaped_bytes, &Student::id)) {
    notes.emplace_back(
        "some names are not in UTF-8, so their bytes are shown as %E0: unpack with the right code "
        "page (unzip -O CP866) and grade the folder");
  }
  std::set<fs::path> owned;
  for (const Student& student : students()) {
    for (const Piece& piece : student.pieces) owned.insert(piece.path);
  }
  for (const auto& download : downloads_) {
    for (const auto& [path, reason] : download->refusals()) {
      fs::path owner = path;
      while (owner.has_relative_path() && !owned.contains(owner)) owner = owner.parent_path();
      if (!owned.contains(owner)) notes.push_back("skipped, as nobody's work: " + reason);
    }
  }
  return notes;
}

Gatherer Roster::gather(const Student& student) const {
  Gatherer gatherer(limits_);
  for (const Piece& piece : student.pieces) {
    if (const auto refusal = refusal_within(piece.path)) throw Refusal(*refusal);
    // Gradescope's list can name a folder that was never unpacked, which is no student's fault.
    if (!fs::exists(fs::symlink_status(piece.path))) {
      throw Refusal(fmt::format("{} is missing from the download",
                                decode_name(piece.path.filename().string())));
    }
    gatherer.add(piece.path, piece.name);
  }
  return gatherer;
}

Submission Roster::read(const Student& student) const {
  Submission submission;
  try {
    submission = choose_program(gather(student).gathered(), wanted_);
    remove_shared_folder(submission);
  } catch (const Refusal& refusal) {
    submission = {.problem = Problem::refused, .explanation = refusal.what()};
  }
  submission.notes.insert(submission.notes.end(), student.notes.begin(), student.notes.end());
  return submission;
}

Roster::Extras Roster::extras_of(const Student& student) const try {
  const Gatherer gatherer = gather(student);
  Extras extras;
  for (const source::SourceFile& document : gatherer.gathered().documents) {
    if (is_paper(document.name)) extras.papers.push_back(document);
  }
  for (const std::string& name : gatherer.gathered().oversized) extras.papers.push_back({name});
  if (student.pieces.size() == 1 && fs::is_directory(student.pieces.front().path / ".git")) {
    std::vector<std::string> names;
    for (const source::SourceFile& file : choose_program(gatherer.gathered(), wanted_).files) {
      names.push_back(file.name);
    }
    extras.commit_time = last_commit_time(student.pieces.front().path, names);
  }
  return extras;
} catch (const Refusal&) {
  return {};
}

}  // namespace warpgrade::intake
