#pragma once

#include <gmock/gmock.h>

#include <cstdlib>

#include "base/error.h"
#include "base/installation.h"
#include "lab/lab.h"

namespace warpgrade::lab {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

inline const fs::path kSourceDir = WARPGRADE_SOURCE_DIR;
inline const fs::path kVersionOne = kSourceDir / "tests/lab/fixtures/version-1";

/// Four lines, so that what a test adds starts on line 5.
inline const std::string kSmallSpec =
    "version: 1\n"
    "generator: generate.cpp\n"
    "outputs: [{file: out.txt}]\n"
    "cases: [{name: only, params: {n: 3}}]\n";

template <class Error = UsageError, class Function>
std::string error_of(Function function) {
  try {
    function();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

/// A course folder with one lab, labs/demo.
class ScratchLab : public ::testing::Test {
 protected:
  ScratchLab() {
    // Shared between tests, so that each generator is compiled once.
    ::setenv("WARPGRADE_CACHE", (executable_path().parent_path() / "test-cache").c_str(), 1);
    put("labs/demo/generate.cpp", "");
  }

  fs::path root() const { return fs::canonical(folder_.path()); }
  fs::path put(const fs::path& name, std::string_view text) const {
    write_file(root() / name, text);
    return root() / name;
  }

  Lab load(std::string_view spec) const {
    return load_lab(put("labs/demo/lab.yaml", spec).parent_path());
  }

  /// The message from the line number on.
  std::string refusal(std::string_view spec) const {
    const std::string message = error_of([&] { load(spec); });
    const std::string file = (root() / "labs/demo/lab.yaml:").string();
    return message.starts_with(file) ? message.substr(file.size()) : "without its file: " + message;
  }

 private:
  TempDir folder_;
};

}  // namespace warpgrade::lab
