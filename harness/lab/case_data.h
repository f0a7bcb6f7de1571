#pragma once

// The files of a case. A case with a folder in datasets/ is read from there; any other is generated
// from its seed on first use and cached. Every function may be called from many threads and
// processes at once. A faulty generator is a UsageError, a faulty machine a GraderFailure.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lab/lab.h"
#include "lab/measures.h"

namespace warpgrade::lab {

/// The instructor's secret: any text, kept in a file outside the repository.
class SecretSeed {
 public:
  /// Reads `file` (the --secret-seed option) or else the file that $WARPGRADE_SECRET_SEED names.
  /// Nothing if neither is given. Throws UsageError for a missing or empty file.
  static std::optional<SecretSeed> find(const fs::path& file = {});

  explicit SecretSeed(std::string_view text);

  uint64_t seed_for(const Lab& lab, const Case& test) const;
  /// For cache keys. No case's seed follows from it.
  std::string fingerprint() const;

 private:
  std::string digest_;
};

/// A generator may write STEM.npy in place of a declared file, so take names from these paths.
struct CaseData {
  fs::path input_folder;  ///< never holds an answer
  fs::path expected_folder;
  std::vector<fs::path> inputs;    ///< one for each of Lab::inputs
  std::vector<fs::path> expected;  ///< one for each of Lab::outputs; empty where a checker has none
  std::vector<fs::path> bounds;    ///< likewise; empty unless the comparison is `bounds`
  uint64_t seed = 0;
  std::optional<double> reference_seconds;  ///< the CPU reference's time, for generated cases
};

/// A declared file in `folder`, or its .npy form; empty if there is neither.
fs::path locate_file(const fs::path& folder, const std::string& file);

bool is_committed(const Lab& lab, const Case& test);

/// Not if only its inputs are committed, and the lab's reference gives the answers.
bool has_committed_answers(const Lab& lab, const Case& test);

/// The committed files as they are. `case_data` also sees that they are not stale.
CaseData committed_case(const Lab& lab, const Case& test);

/// Whether the lab has a generator or a reference, and the case is not marked as written by hand.
bool can_generate(const Lab& lab, const Case& test);

/// A hash of all that a generated case depends on.
std::string recipe_of_case(const Lab& lab, const Case& test, uint64_t seed);

/// A secret case needs `secret`: without one, skip it.
CaseData case_data(const Lab& lab, const Case& test, const std::optional<SecretSeed>& secret = {});

/// Runs the generator and the reference now, with any seed, into two folders that it creates.
/// Nothing is cached. With `test.seed` it gives what a committed case should hold.
CaseData generate_case(const Lab& lab, const Case& test, uint64_t seed,
                       const fs::path& input_folder, const fs::path& expected_folder);

/// Reads the files, so keep the answer rather than asking for each submission.
model::DataSizes data_sizes(const Lab& lab, const CaseData& data);

}  // namespace warpgrade::lab
