#pragma once

// What a result holds beyond the machine's verdicts: who handed in what and when, what people
// decided, and what earlier gradings gave. Times are text, as calendar/calendar.h reads them.

#include <optional>
#include <string>
#include <vector>

namespace warpgrade::model {

/// Points that a person gives, such as for a written report.
struct ManualItem {
  std::string name;
  std::string about;
  double points = 0;

  bool operator==(const ManualItem&) const = default;
};

struct Deadline {
  std::string due;   ///< with its offset
  std::string zone;  ///< of times that state none
  double grace_seconds = 0;
  double per_day = 0;  ///< the share of the maximum that each day begun takes
  double most = 1;     ///< the largest share that lateness takes

  bool operator==(const Deadline&) const = default;
};

/// A student, as a gradebook lists them.
struct Person {
  std::string name;
  std::string email;
  std::string number;  ///< Canvas's user id, or Moodle's number for this one assignment

  bool operator==(const Person&) const = default;
};

struct Document {
  std::string name;
  std::string link;  ///< relative to the reports; empty if no copy was kept

  bool operator==(const Document&) const = default;
};

struct HandIn {
  std::string platform;     ///< "Moodle", "Canvas", ...; empty for plain folders
  std::string attachment;   ///< Canvas's number for one of the files
  std::string group;        ///< equal for entries that are one shared submission
  std::string time;         ///< empty if unknown
  std::string time_from;    ///< "the worksheet", "the last commit", ...
  std::string extended_to;  ///< a due time that the platform gives this student
  bool marked_late = false;
  std::vector<Document> documents;
  std::string gradebook;         ///< the platform whose gradebook was matched, if one was
  std::vector<Person> members;   ///< its rows there: several for a group
  bool may_be_in_group = false;  ///< that gradebook may be a group assignment's

  bool operator==(const HandIn&) const = default;
};

/// A row of adjustments.csv, as typed.
struct Adjustment {
  std::string student;
  std::string item;
  std::string value;
  std::string comment;
  int line = 0;
  std::string id;      ///< of the submission that it names; empty for everyone
  std::string target;  ///< the item, as reports name it

  bool operator==(const Adjustment&) const = default;
};

/// One step from the machine's score to the final one, or a marker's comment.
struct Change {
  std::string item;  ///< "total", "late", "due", an item's name, or empty for a comment
  std::optional<double> from;
  std::optional<double> to;
  std::string reason;

  bool operator==(const Change&) const = default;
};

struct Lateness {
  std::string due;        ///< this student's own
  std::string handed_in;  ///< empty if unknown
  int days = 0;           ///< begun after the due time; 0 within the grace period
  double penalty = 0;

  bool operator==(const Lateness&) const = default;
};

/// A grade that a later run changed.
struct Move {
  int regrade = 1;  ///< the result before it is history/results-N.json
  std::string id;
  std::string from;  ///< "55 / 100", "pending", ...
  std::string to;
  std::string why;

  bool operator==(const Move&) const = default;
};

/// Lines of one of a submission's sources.
struct Passage {
  int source = 0;
  int first = 0;
  int last = 0;

  bool operator==(const Passage&) const = default;
};

struct SimilarPair {
  std::string first;
  std::string second;
  double similarity = 0;  ///< 0 to 1
  bool identical = false;
  std::vector<Passage> in_first;  ///< what they share; only for the pairs most alike
  std::vector<Passage> in_second;

  bool operator==(const SimilarPair&) const = default;
};

}  // namespace warpgrade::model
