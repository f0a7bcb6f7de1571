#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "intake/outline.h"
#include "source/file.h"

namespace warpgrade::intake {

/// A student's files, and how they include each other. Files are known by their index.
class SourceSet {
 public:
  using Group = std::set<size_t>;

  explicit SourceSet(std::vector<source::SourceFile> files);

  size_t size() const { return files_.size(); }
  const source::SourceFile& file(size_t index) const { return files_[index]; }
  const Outline& outline(size_t index) const { return outlines_[index]; }

  /// The file with all that it includes.
  Group with_includes(size_t index) const;

  /// The name under which an #include finds the file. It differs from the file's own name where a
  /// platform added a counter, or an editor ".txt".
  const std::string& included_as(size_t index) const { return included_as_[index]; }

  /// Different files that one #include of the group could each mean, if there are any.
  std::vector<size_t> rivals_within(const Group& group) const;

  /// Equal for groups of files that differ only in names, encodings and white space.
  std::set<std::string> fingerprint(const Group& group) const;
  static std::string fingerprint(std::string_view bytes);

  /// Of several files, those whose folders have the most in common with that of `index`.
  std::vector<size_t> nearest(const std::vector<size_t>& choices, size_t index) const;

 private:
  std::optional<size_t> resolve(size_t includer, const std::string& written);

  std::vector<source::SourceFile> files_;
  std::vector<Outline> outlines_;
  std::vector<std::vector<size_t>> includes_;
  std::vector<std::string> included_as_;
  std::map<size_t, std::vector<size_t>> rivals_;  ///< by includer
  std::map<std::string, size_t> by_path_;
  std::map<std::string, std::vector<size_t>> by_loose_name_;
};

}  // namespace warpgrade::intake
