#pragma once

// A lab as its lab.yaml and its folder describe it. docs/reference/lab-spec.md has each key.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "compare/compare.h"
#include "formats/element_type.h"
#include "lab/formula.h"
#include "lab/run_mode.h"
#include "model/course.h"
#include "model/finding.h"
#include "model/library_use.h"
#include "source/project.h"

namespace warpgrade::lab {

inline constexpr int kSpecVersion = 1;

enum class Language { cuda, opencl };

enum class Backend { any, cpu, gpu };

/// The elements of a file. `text` is anything that is not a table of numbers or an image.
enum class DataType { int8, uint8, int32, uint32, int64, uint64, float32, float64, text, image };

enum class Compare {
  exact,      ///< numbers by value; text line by line, whatever its line ends and trailing blanks
  tolerance,  ///< |got - expected| <= absolute + relative * |expected|
  bounds,     ///< |got - expected| <= the same cell of another file
  image,      ///< each sample within `levels` of 255
  lines,      ///< the same lines in any order, whatever their blanks
  checker,    ///< the lab's own program decides: see checker.h
};

enum class Picture { none, histogram, error_map, lattice, line, image };

struct Input {
  std::string file;
  DataType type = DataType::float32;
};

struct Output {
  std::string file;
  DataType type = DataType::float32;
  Compare compare = Compare::exact;
  double absolute = 0;
  double relative = 0;
  double levels = compare::kDefaultImageLevels;
  std::string bounds;  ///< a file beside the expected one
  fs::path checker;    ///< a program
  Picture picture = Picture::none;
  /// Whether kernels must make this output, whatever else they make. Unset, it holds for a first
  /// output that is large.
  std::optional<bool> from_kernels;
};

struct Limits {
  uint64_t instructions = 200'000'000;  ///< warp instructions on the virtual GPU, for one run
  double seconds = 10;
  uint64_t memory_bytes = uint64_t{2} << 30;
  uint64_t output_bytes = uint64_t{16} << 20;
  /// Whether passing `instructions` is the student's timeout. If no lab said so, the work is too
  /// large.
  bool instructions_are_limit = false;
  int devices = 1;  ///< more than one needs the virtual GPU
};

inline constexpr int kMostDevices = 8;

struct Case {
  std::string name;
  std::string about;  ///< one line for students; may be empty
  std::string hint;   ///< what a wrong answer on this case usually means; may be empty
  double points = 1;
  std::map<std::string, std::string> params;  ///< for the generator, the checker and formulas
  source::Settings set;                       ///< the lab's, with the case's own on top
  uint64_t seed = 0;
  bool secret = false;
  Backend backend = Backend::any;
  std::vector<std::string> args;  ///< after any that the run mode adds
  /// For Outlet::own_check: patterns that some line of the output must match, and that none may.
  std::vector<std::string> must_print;
  std::vector<std::string> must_not_print;
  Limits limits;  ///< the lab's, with the case's own on top
};

/// What a lab sets for one kind of finding. Whatever is unset keeps the grader's default.
struct FindingPolicy {
  std::optional<Severity> severity;
  std::optional<double> cost;  ///< the share of a test's points that an error takes, 0 to 1
};

/// Points for how the work was done. They are earned when each of `cases` has the right output
/// and meets the condition.
struct Rule {
  std::string name;
  std::string about;
  std::string hint;
  double points = 0;
  std::vector<std::string> cases;
  Condition require;
};

/// Points for speed, where share = the baseline's time / the submission's time. They rise in a
/// straight line from `zero_at` to `full_at`. With no points it only informs.
struct SpeedTest {
  std::string name;
  double points = 0;
  Case test;                    ///< always generated, and not among Lab::cases
  std::vector<Output> outputs;  ///< the lab's, unless this test compares differently
  fs::path baseline;            ///< built and run like a submission; may be empty with no points
  std::string baseline_name;
  double zero_at = 0;
  double full_at = 1;
  double host_seconds = 0.5;  ///< CPU time allowed beyond the baseline's

  // The least work of one run; 0 where the lab does not say.
  double bytes = 0;
  double flops = 0;
  double flips = 0;
};

/// An entry of solutions/, and what `grade verify` expects of it. It is right unless lab.yaml says
/// otherwise.
struct Solution {
  std::string name;                 ///< relative to the lab's solutions/
  fs::path path;                    ///< a file or a folder
  std::optional<Kind> finding;      ///< the error that it must get; none for a right solution
  std::vector<std::string> misses;  ///< the rules that a right solution does not earn
  Backend backend = Backend::any;   ///< the only back end on which that is expected
};

/// Every path is absolute.
struct Lab {
  std::string name;  ///< of its folder
  std::string title;
  std::vector<std::string> aliases;
  fs::path folder;
  std::string spec;   ///< its lab.yaml as it was understood: tidy, and with no comments
  fs::path datasets;  ///< holds CASE/ for each committed case; may not exist
  fs::path expected;

  fs::path statement;  ///< statement.md; empty if there is none
  fs::path generator;  ///< a program that makes cases; empty if every case is committed
  fs::path reference;  ///< a CPU program whose outputs are the answers; may be empty

  source::Assignment assignment;

  Language language = Language::cuda;
  RunMode run = kRunModes.front();
  std::vector<Input> inputs;
  std::vector<Output> outputs;
  Limits limits;
  std::vector<Case> cases;

  std::map<Kind, FindingPolicy> findings;
  bool needs_kernels = true;  ///< whether an answer that the host made gets `no-kernel`
  Condition kernel_work;      ///< a run that does not meet it gets `no-kernel` too
  LibraryPolicy library_use{};
  std::vector<Rule> rules;
  std::vector<SpeedTest> speed;
  std::vector<Solution> solutions;
  std::vector<model::ManualItem> manual;
  std::optional<model::Deadline> deadline;

  /// Throws UsageError, naming the nearest case.
  const Case& case_named(std::string_view case_name) const;
};

/// Reads FOLDER/lab.yaml. Throws UsageError, with the file and line of what is wrong.
Lab load_lab(const fs::path& folder);

/// The lab as a speed test sees it: with that test's outputs, and its case as the only one.
Lab lab_for(const Lab& lab, const SpeedTest& speed);

/// A hash of all that decides what running a submission shows: supplied files, data, comparisons,
/// cases and limits. Points, rules, finding policies and `kernel_work` only affect scoring, and are
/// left out. So is the secret seed: add SecretSeed::fingerprint().
std::string fingerprint(const Lab& lab);

/// The words that lab.yaml uses.
std::string_view name_of(Language language);
inline std::string_view name_of(const RunMode& mode) { return mode.name; }
std::string_view name_of(Backend backend);
std::string_view name_of(DataType type);
std::string_view name_of(Compare compare);
std::string_view name_of(Picture picture);

/// uint8 for text, and float32 for an image.
formats::ElementType element_type(DataType type);

/// Bytes in one element as a program holds it: 1 for text, 4 for an image's sample.
size_t size_of(DataType type);

}  // namespace warpgrade::lab
