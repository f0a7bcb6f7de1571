#pragma once

// The one result that every report is rendered from. docs/reference/result-format.md has its JSON.
// Text in it came from students and may hold anything: each report escapes it in its own way.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/counters.h"
#include "model/course.h"
#include "model/finding.h"

namespace warpgrade::model {

inline constexpr int kSchema = 1;

/// Only a graded score is a grade. A pending one waits for a person to mark a manual item.
enum class Status { graded, ungraded, pending };
enum class Verdict { passed, failed, skipped, ungraded };

std::string_view name_of(Status status);
std::string_view name_of(Verdict verdict);
std::string_view name_of(Severity severity);

struct Source {
  std::string path;  ///< relative to the submission, as in Place::file
  std::string text;

  bool operator==(const Source&) const = default;
};

/// One of the program's own wbTime timers. It never decides points.
struct Timer {
  std::string kind;  ///< "Compute", "Copy", ...
  std::string label;
  double seconds = 0;

  bool operator==(const Timer&) const = default;
};

/// A reduced view of a test's answer: at most 64 by 64 cells, or 256 bars. Values are finite.
struct Picture {
  enum class Type {
    error_map,  ///< `values`: the share, 0 to 1, of the cells under each pixel that are wrong
    bars,       ///< one row; `values` against `expected`, each bar the sum of adjacent cells
    grid,       ///< a lattice or an image; `values` and `expected` are means under each pixel
  };
  Type type = Type::error_map;
  int rows = 0;
  int columns = 0;
  uint64_t full_rows = 0;  ///< the answer's size before it was reduced
  uint64_t full_columns = 0;
  std::vector<double> values;  ///< row by row
  std::vector<double> expected;

  bool operator==(const Picture&) const = default;
};

/// What tests, rules and speed entries share. Points that this machine cannot measure are in
/// `unmeasured_points` and not in `max_score`, so scores add up with no special case.
struct Item {
  std::string name;
  std::string description;
  Verdict verdict = Verdict::skipped;
  double score = 0;
  double max_score = 0;
  double unmeasured_points = 0;
  std::string note;  ///< one line: why it failed or was skipped, or what was measured
  std::optional<double> machine_score;  ///< set where a person has replaced `score`

  bool operator==(const Item&) const = default;
};

struct Test : Item {
  bool secret = false;
  bool output_right = false;  ///< true for a failed test too, when only a finding failed it
  std::string rerun;          ///< the command that runs this case alone
  std::string output;         ///< what the program printed and logged, shortened
  std::vector<Timer> timers;
  std::optional<Profile> profile;  ///< totals only: Submission::profile has the lines
  std::optional<Picture> picture;

  bool operator==(const Test&) const = default;
};

/// A rubric rule, judged from the virtual GPU's counters.
struct Rule : Item {
  std::string hint;  ///< how to earn it; only when its condition was checked and not met

  bool operator==(const Rule&) const = default;
};

/// A timing on a real GPU. Its verdict is `skipped` when nothing was measured or it is flagged.
struct Speed : Item {
  std::optional<double> seconds;  ///< the median of the timed runs
  std::optional<double> baseline_seconds;
  std::optional<double> spread;  ///< of the timed runs, as a share of the median
  int runs = 0;
  std::optional<double> kernel_seconds;
  std::optional<double> copy_seconds;
  std::optional<double> cpu_seconds;  ///< the lab's CPU reference
  std::string unit;                   ///< of the three rates: "GB/s", "GFLOP/s", "flips/ns"
  std::optional<double> rate;
  std::optional<double> baseline_rate;
  std::optional<double> limit_rate;      ///< the card's measured limit
  std::optional<double> to_device_rate;  ///< of the copies, in GB/s
  std::optional<double> to_host_rate;
  std::string baseline_name;
  std::string card;
  std::string flag;  ///< why the instructor should look; empty when all is well

  bool operator==(const Speed&) const = default;
};

/// A finding, once for all the tests that showed it.
struct Fault : Finding {
  std::vector<std::string> tests;  ///< the message describes the first of these
  bool secret = false;             ///< only secret tests showed it

  bool operator==(const Fault&) const = default;
};

/// The totals before people's decisions and the deadline.
struct MachineScore {
  Status status = Status::graded;
  double score = 0;
  double max_score = 0;
  double unmeasured_points = 0;

  bool operator==(const MachineScore&) const = default;
};

struct Submission {
  std::string id;
  std::string name;        ///< as a course platform gives it; may be empty
  std::string email;       ///< likewise
  std::string student_id;  ///< the platform's own number, which its gradebook uses
  Status status = Status::graded;
  std::string reason;  ///< why it is ungraded
  double score = 0;
  double max_score = 0;
  double unmeasured_points = 0;
  std::string sandbox;        ///< "bubblewrap", "landlock" or "none"; empty when nothing ran
  std::string findings_from;  ///< "virtual-gpu", "compute-sanitizer", "oclgrind" or "none"
  std::vector<std::string> notes;
  std::vector<Test> tests;
  std::vector<Rule> rules;
  std::vector<Speed> speed;
  std::vector<Fault> findings;     ///< errors first, and a cause before its effects
  std::optional<Profile> profile;  ///< summed over the public tests
  std::vector<Source> sources;
  std::optional<int> exit_status;  ///< `grade run` only: the program's own
  std::optional<HandIn> hand_in;   ///< only in a class

  // Set by term::decide, which also changes the status and the totals.
  std::optional<MachineScore> machine;
  std::vector<Item> manual;  ///< the verdict is `ungraded` until it is marked
  std::vector<Change> changes;
  std::optional<Lateness> lateness;

  bool operator==(const Submission&) const = default;
};

struct Shard {
  int index = 1;  ///< from 1
  int count = 1;
  std::string class_digest;  ///< equal for shards of the same list of students

  bool operator==(const Shard&) const = default;
};

struct Result {
  std::string lab;  ///< empty for `grade run`
  std::string title;
  std::string lab_digest;  ///< equal when cases, points and secret seed are: what merging checks
  std::string backend;     ///< "cpu" or "gpu"
  std::string device;      ///< "virtual GPU", or the card's name
  std::string grader;      ///< Warpgrade's version
  std::optional<Shard> shard;
  std::vector<Submission> submissions;
  std::vector<std::string> only_cases;  ///< from --case: such scores are no grades
  std::vector<ManualItem> manual;
  std::optional<Deadline> deadline;
  std::vector<Source> starter;
  std::vector<Adjustment> adjustments;
  bool adjustments_beside = false;  ///< they are those of the file beside this result
  std::vector<Move> moves;
  std::vector<SimilarPair> similar;  ///< the most alike first

  bool operator==(const Result&) const = default;
};

/// What a student may see: of secret tests only the verdicts and points are left. Every report
/// that reaches a student goes through this.
Submission withhold_secrets(Submission submission);

/// The maximum without the manual items that nobody has marked yet.
double marked_maximum(const Submission& submission);

/// With all the points marked so far, no failed test and no error finding.
bool is_clean(const Submission& submission);

/// The zero of a student who handed in nothing to compile. Its one finding says what came instead.
bool has_no_source(const Submission& submission);

/// "7.5", "10": points as every report prints them.
std::string format_points(double points);

/// "55 / 100", "pending" or "ungraded".
std::string describe_score(const Submission& submission);

}  // namespace warpgrade::model
