#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "intake/outline.h"
#include "source/project.h"

namespace warpgrade::intake {

/// A student's files, and how they include each other. Files are known by their index. The
/// lab's supplied files follow the student's, from size() on.
class SourceSet {
 public:
  using Group = std::set<size_t>;

  SourceSet(std::vector<source::SourceFile> files, const source::Assignment& assignment,
            std::string_view root = "");

  size_t size() const { return own_count_; }
  const source::SourceFile& file(size_t index) const { return files_[index]; }
  const Outline& outline(size_t index) const { return outlines_[index]; }

  /// The file with all that it includes.
  Group with_includes(size_t index) const;

  /// The supplied files with all that they include. Of namesakes, the one nearest to `program`.
  Group needed_by_supplied(size_t program) const;

  /// In lower case, and without a platform's counter or an editor's ".txt".
  static std::string loose_name(std::string_view path);

  /// "a.cu, b.cu and c.cu"
  std::string list(const std::vector<size_t>& indexes) const;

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
  std::vector<size_t> resolve(size_t includer, const std::string& written);

  std::vector<source::SourceFile> files_;
  size_t own_count_;
  std::vector<std::string> include_folders_;
  std::vector<std::vector<size_t>> choices_of_supplied_;
  std::vector<Outline> outlines_;
  std::vector<std::vector<size_t>> includes_;
  std::vector<std::string> included_as_;
  std::map<size_t, std::vector<size_t>> rivals_;  ///< by includer
  std::map<std::string, size_t> by_path_;
  std::map<std::string, std::vector<size_t>> by_loose_name_;
};

}  // namespace warpgrade::intake
