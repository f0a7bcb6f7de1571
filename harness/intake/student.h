#pragma once

#include <string>
#include <vector>

#include "base/files.h"
#include "model/course.h"

namespace warpgrade::intake {

/// A file, folder or archive that a student handed in.
struct Piece {
  fs::path path;
  std::string name;  ///< without the platform's prefix; empty for the student's whole folder
};

struct Student {
  std::string id;  ///< unique in the class
  std::string name;
  std::string email;
  std::string student_id;  ///< the platform's own number
  std::vector<Piece> pieces;
  std::vector<std::string> notes;
  model::HandIn hand_in;  ///< as far as the names of files tell
};

}  // namespace warpgrade::intake
