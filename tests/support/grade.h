#pragma once

// Drives the real `grade`. A test folder that uses it says, in its CMakeLists.txt:
//
//   warpgrade_tests(e2e_AREA LABEL e2e DEPENDS warpgrade_test_support)

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <map>
#include <nlohmann/json.hpp>
#include <ostream>
#include <string>
#include <vector>

#include "base/files.h"
#include "base/installation.h"

namespace warpgrade::test {

using Json = nlohmann::json;
using Words = std::vector<std::string>;

inline fs::path source_dir() { return WARPGRADE_SOURCE_DIR; }
inline fs::path grade_path() { return executable_path().parent_path() / "grade"; }

/// One cache for all tests, so that headers are precompiled and datasets generated once.
inline fs::path shared_cache() { return executable_path().parent_path() / "test-cache"; }

struct Outcome {
  int status = 0;  ///< 128 + the signal, if one ended it
  std::string out;
  std::string err;

  /// These throw unless standard output is JSON and nothing else (`--json -`).
  Json json() const { return Json::parse(out); }
  Json submission(size_t index = 0) const { return json().at("submissions").at(index); }
};

inline std::ostream& operator<<(std::ostream& stream, const Outcome& outcome) {
  return stream << "exit status " << outcome.status << '\n' << outcome.out << outcome.err;
}

/// The kinds of a submission's error findings, in order.
inline Words error_kinds(const Json& submission) {
  Words kinds;
  for (const Json& finding : submission.at("findings")) {
    if (finding.at("severity") == "error") kinds.push_back(finding.at("kind"));
  }
  return kinds;
}

/// The entry of "tests", "rules" or "speed" with this name. Throws if there is none.
inline Json named(const Json& list, const std::string& name) {
  for (const Json& entry : list) {
    if (entry.at("name") == name) return entry;
  }
  throw std::out_of_range("nothing is named " + name + " in " + list.dump());
}

/// A temporary folder that is the current one for the commands run in it.
class Workspace {
 public:
  std::map<std::string, std::string> environment{{"WARPGRADE_CACHE", shared_cache()}};

  const fs::path& path() const { return folder_.path(); }
  std::string read(const fs::path& name) const { return read_file(path() / name); }
  fs::path write(const fs::path& name, std::string_view text) const {
    write_file(path() / name, text);
    return path() / name;
  }

  Outcome grade(Words arguments, std::string_view input = {}) const {
    arguments.insert(arguments.begin(), grade_path());
    return run(std::move(arguments), input);
  }

  /// Adds `--backend cpu --json -`.
  Outcome grade_json(Words arguments) const {
    arguments.insert(arguments.end(), {"--backend", "cpu", "--json", "-"});
    return grade(std::move(arguments));
  }

  /// Any program, found on the PATH.
  Outcome run(Words command, std::string_view input = {}) const {
    const TempDir streams;
    write_file(streams.path() / "in", input);
    const int status = wait_for(start(std::move(command), streams.path()));
    return {status, read_file(streams.path() / "out"), read_file(streams.path() / "err")};
  }

  /// Starts a program on the files "in", "out" and "err" of `streams`, and does not wait.
  pid_t start(Words command, const fs::path& streams) const {
    std::vector<char*> argv;
    argv.reserve(command.size() + 1);
    for (std::string& word : command) argv.push_back(word.data());
    argv.push_back(nullptr);
    const pid_t child = ::fork();
    if (child < 0) throw std::runtime_error("cannot start " + command.front());
    if (child > 0) return child;
    redirect(STDIN_FILENO, streams / "in", O_RDONLY);
    redirect(STDOUT_FILENO, streams / "out", O_WRONLY);
    redirect(STDERR_FILENO, streams / "err", O_WRONLY);
    // The tests may themselves be running in CI, where grade would add that system's output.
    for (const char* name : {"GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY"}) ::unsetenv(name);
    for (const auto& [name, value] : environment) ::setenv(name.c_str(), value.c_str(), 1);
    if (::chdir(path().c_str()) == 0) ::execvp(argv[0], argv.data());
    ::_exit(127);
  }

  static int wait_for(pid_t child) {
    int status = 0;
    ::waitpid(child, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }

 private:
  static void redirect(int descriptor, const fs::path& file, int mode) {
    ::dup2(::open(file.c_str(), mode | O_CREAT | O_CLOEXEC, 0600), descriptor);
  }

  TempDir folder_;
};

}  // namespace warpgrade::test
