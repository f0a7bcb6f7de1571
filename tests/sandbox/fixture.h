#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/error.h"
#include "sandbox/sandbox.h"

namespace warpgrade::sandbox {

inline void PrintTo(Mechanism mechanism, std::ostream* stream) { *stream << name_of(mechanism); }

/// Runs each test under one mechanism, in `work`, which has `outside` beside it.
class UnderMechanism : public testing::TestWithParam<Mechanism> {
 protected:
  void SetUp() override {
    if (const std::string reason = why_unavailable(GetParam()); !reason.empty()) {
      GTEST_SKIP() << reason;
    }
    fs::create_directory(work);
    fs::create_directory(outside);
  }

  Command command(std::vector<std::string> arguments) const {
    return {.arguments = std::move(arguments), .folder = work, .mechanism = GetParam()};
  }
  Command shell(const std::string& script) const { return command({"/bin/sh", "-c", script}); }
  Command subject(const std::string& action, const std::string& argument = "") const {
    return command({SUBJECT, action, argument});
  }

  TempDir top;
  fs::path work = top.path() / "work";
  fs::path outside = top.path() / "outside";
};

inline auto every_mechanism() {
  return testing::Values(Mechanism::bubblewrap, Mechanism::landlock, Mechanism::none);
}

inline auto confining_mechanisms() {
  return testing::Values(Mechanism::bubblewrap, Mechanism::landlock);
}

}  // namespace warpgrade::sandbox
