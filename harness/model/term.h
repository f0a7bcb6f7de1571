#pragma once

// Several labs' results, joined by student.

#include <optional>
#include <string>
#include <vector>

#include "model/result.h"

namespace warpgrade::model {

struct TermLab {
  std::string name;  ///< unique in the term
  std::string title;
  double weight = 0;  ///< all of them add up to 1
  std::string page;   ///< its index.html, from the term's folder
};

struct TermGrade {
  std::string id;  ///< of the submission, which may be a group's
  Status status = Status::graded;
  double score = 0;
  double max_score = 0;
  int days_late = 0;
  bool adjusted = false;
};

struct TermStudent {
  std::string id;
  Person person;
  std::vector<std::optional<TermGrade>> grades;  ///< for each lab; none with no submission
  Status status = Status::graded;
  double percent = 0;
  std::string doubt;  ///< why their submissions could not be joined, if so
};

struct Term {
  std::vector<TermLab> labs;
  std::vector<TermStudent> students;
};

}  // namespace warpgrade::model
