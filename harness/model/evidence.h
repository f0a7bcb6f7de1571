#pragma once

// What running a submission showed, before any points are given.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/result.h"

namespace warpgrade::model {

/// The elements of a case's inputs and expected outputs, and their bytes in the declared types.
struct DataSizes {
  uint64_t inputs = 0;
  uint64_t input_bytes = 0;
  uint64_t outputs = 0;
  uint64_t output_bytes = 0;
};

struct CaseEvidence {
  std::string name;
  bool output_right = false;
  /// With the severities that the checkers gave. A lab's own are applied when scoring.
  std::vector<Finding> findings;
  std::string output;
  std::vector<Timer> timers;
  std::optional<Profile> profile;  ///< only from the virtual GPU
  std::optional<Picture> picture;
  DataSizes sizes;  ///< set with the profile, for the lab's formulas
  /// Why kernels are thought not to have made a right answer; empty if they did.
  std::string host_work;
  std::string input;  ///< of a public case that went wrong: itself if short, else its path

  // These only guide the search for `host_work`, and are not stored.
  bool is_kernels_bytes = false;
  bool kernels_recode = false;
  double cpu_seconds = 0;
};

struct Evidence {
  std::vector<Source> sources;
  std::string sandbox;
  std::string findings_from;
  std::vector<std::string> notes;
  bool built = false;
  std::vector<Finding> build_findings;
  std::vector<CaseEvidence> cases;
  std::vector<Speed> speed;  ///< measurements only: scoring adds the points
  /// Why nothing could be judged, through no fault of the student's.
  std::string failure;
};

/// False when another try may go better: after a failure of ours, or a flagged timing.
bool is_worth_storing(const Evidence& evidence);

std::string to_json(const Evidence& evidence);

/// Nothing for damaged text: evidence can always be observed again.
std::optional<Evidence> parse_evidence(std::string_view json);

}  // namespace warpgrade::model
