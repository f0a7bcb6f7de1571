#pragma once

// Each benchmark measures Warpgrade and what it is compared with in the same run, so that its
// ratio means the same on a fast machine as on a slow one.

#include <functional>
#include <string>
#include <vector>

#include "base/files.h"
#include "compile/tools.h"
#include "sandbox/sandbox.h"

namespace warpgrade::benchmark {

using compile::Arguments;
using compile::operator+;

struct Settings {
  bool quick = false;  ///< small sizes, to see that everything runs
  int repeats = 5;
  int jobs = 1;
  fs::path histogram;  ///< the lab 7 program to grade
  fs::path baseline;   ///< another version's `grade`, to run the kernels with too
};

/// A line of the table.
struct Row {
  std::string work;
  std::string ours;
  std::string beside;
  std::string result;
};

using Rows = std::vector<Row>;

// Each throws Unsupported if the machine lacks a tool that it needs.
Rows one_submission(const Settings& settings);
Rows whole_class(const Settings& settings);
Rows six_kernels(const Settings& settings);
Rows several_cores(const Settings& settings);
Rows kernel_beside_oclgrind(const Settings& settings);
Rows import_floats(const Settings& settings);
Rows checking_memory(const Settings& settings);
Rows growth(const Settings& settings);

fs::path source_path(const fs::path& relative);
fs::path grade_path();
Arguments grade_command(const Arguments& arguments);

/// Throws GraderFailure unless the command succeeds, so that a failure is never taken for speed.
sandbox::Outcome run(const Arguments& command);

double median(std::vector<double> values);
std::string as_seconds(double seconds);

Row faster_row(std::string work, double ours, const std::string& other, double theirs);

}  // namespace warpgrade::benchmark
