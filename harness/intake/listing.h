#pragma once

// Sorts the entries of one folder into students.

#include <string>
#include <vector>

#include "intake/platform_names.h"
#include "intake/student.h"

namespace warpgrade::intake {

struct Listing {
  Platform platform = Platform::none;
  std::vector<Student> students;     ///< with unique ids, sorted by them
  std::vector<std::string> skipped;  ///< entries that are nobody's, such as a README
};

/// The order of a class: without regard to case, and with numbers by value.
bool id_less(const std::string& left, const std::string& right);

/// Like `is_debris` for one name, but a name that a course platform gave stands for its student.
bool is_debris_in_class(std::string_view name);

/// `excluded` is the folder that reports go to, which may lie among the students'.
Listing list_students(const fs::path& folder, const fs::path& excluded = {});

}  // namespace warpgrade::intake
