#pragma once

// How a command joins `grade`. Each has one file in this folder, which ends like this:
//
//   const Registration merge_registration({
//       .name = "merge",
//       .summary = "Join the results of shards",
//       .options = {{"RESULT...", "results.json files", Need::required}, {"--out DIR", "..."}},
//       .examples = {{"grade merge shard-*/results.json --out all", "join them"}},
//       .run = run_merge,
//   });
//
// Only parser.cpp includes CLI11, which is slow to compile.

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace warpgrade::cli {

inline constexpr int kExitPassed = 0;
inline constexpr int kExitPointsLost = 1;
inline constexpr int kExitUsage = 2;
inline constexpr int kExitUngraded = 3;

enum class Need { optional, required };

struct Option {
  /// As in the help: "LAB", "PATH...", "--watch", "--out DIR" or "--case NAME..." (repeatable).
  std::string form;
  std::string help;
  Need need = Need::optional;
  std::string heading = "Options";  ///< that it stands under in the help
};

/// What was typed, by the option's name: "LAB", "PATH", "--watch", "--out". The words after a bare
/// `--` are under "--".
class Arguments {
 public:
  bool has(const std::string& name) const;
  std::optional<std::string> value(const std::string& name) const;
  std::vector<std::string> values(const std::string& name) const;

  /// Throw UsageError, naming the option, for a value that is no number in the range.
  std::optional<int> integer(const std::string& name, int least, int most) const;
  std::optional<double> number(const std::string& name, double least, double most) const;

  void set(const std::string& name, std::vector<std::string> values);

 private:
  std::map<std::string, std::vector<std::string>> values_;
};

struct Example {
  std::string command;
  std::string meaning;
};

struct Command {
  std::string name;  ///< empty for `grade LAB`
  std::string summary;
  std::vector<Option> options;  ///< --help and --verbose are added to every command
  std::vector<Example> examples;
  /// Returns the exit status. A UsageError is printed and gives 2; any other exception gives 3.
  std::function<int(const Arguments&)> run;
  bool passes_arguments = false;  ///< whether words may follow a bare `--`
};

struct Registration {
  explicit Registration(Command command);
};

const std::vector<Command>& commands();

std::vector<Option> under_heading(const std::string& heading, std::vector<Option> options);

/// Joins lists of options.
std::vector<Option> operator+(std::vector<Option> first, const std::vector<Option>& second);

}  // namespace warpgrade::cli
