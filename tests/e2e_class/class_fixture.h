#pragma once

#include <gmock/gmock.h>

#include <random>
#include <sstream>

#include "support/grade.h"

namespace warpgrade::test {

using ::testing::HasSubstr;
using Scores = std::map<std::string, double>;

inline bool is_installed(const std::string& program) {
  return Workspace().run({"sh", "-c", "command -v " + program}).status == 0;
}

/// A workspace with the class benchmark's small lab, "doubling".
class ClassTest : public ::testing::Test, protected Workspace {
 protected:
  ClassTest() {
    fs::create_directory(path() / "labs");
    fs::copy(source_dir() / "benchmarks/class/doubling", path() / "labs/doubling",
             fs::copy_options::recursive);
  }

  /// Fills class/ with programs that the shared cache has not seen, and gives their right scores.
  /// The first four are right, partly right, hanging and flooding.
  Scores make_class(int size) const {
    const Outcome made = run({source_dir() / "benchmarks/class/make-class", std::to_string(size),
                              "class", std::to_string(std::random_device()() % 1'000'000'000)});
    Scores scores;
    std::istringstream lines(made.out);
    for (std::string id, score; std::getline(lines, id, ',') && std::getline(lines, score);) {
      scores[id] = std::stod(score);
    }
    EXPECT_EQ(scores.size(), size) << made;
    return scores;
  }

  static Words class_command(const Words& more) {
    Words words{grade_path(), "doubling", "--class", "class", "--backend", "cpu", "--json", "-"};
    words.insert(words.end(), more.begin(), more.end());
    return words;
  }

  Outcome grade_class(const Words& more = {}) const { return run(class_command(more)); }

  /// -1 for the ungraded.
  static Scores scores_in(const Outcome& outcome) {
    Scores scores;
    const Json result = outcome.json();
    for (const Json& one : result.at("submissions")) {
      scores[one.at("id")] = one.at("status") == "graded" ? one.at("score").get<double>() : -1;
    }
    return scores;
  }
};

}  // namespace warpgrade::test
