#include <gmock/gmock.h>

#include "backend/virtual/device_process.h"
#include "base/error.h"
#include "channel/writer.h"
#include "support/grade.h"

namespace warpgrade::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class DeviceProcess : public testing::TestWithParam<sandbox::Mechanism> {
 protected:
  void SetUp() override {
    const std::string reason = sandbox::why_unavailable(GetParam());
    if (!reason.empty()) GTEST_SKIP() << reason;
    workspace_.environment["WARPGRADE_SANDBOX"] = sandbox::name_of(GetParam());
  }

  Json run(const std::string& program, Words options = {}) const {
    options.insert(options.begin(), {"run", source_dir() / "tests/e2e_runtime/device_process.cu"});
    options.insert(options.end(), {"--backend", "cpu", "--json", "-", "--", program});
    return workspace_.grade(options).submission();
  }

  /// With a shell script in place of the device, and a program that does nothing.
  std::string failure_with_device(const std::string& script) const {
    const fs::path device = workspace_.write("device", "#!/bin/sh\n" + script);
    fs::permissions(device, fs::perms::all);
    try {
      backend::execute_with_device(
          {.arguments = {"/bin/true"}, .folder = workspace_.path(), .mechanism = GetParam()},
          {.own_memory_bytes = 20 * sandbox::kMiB, .executable = device});
    } catch (const GraderFailure& failure) {
      return failure.what();
    }
    return "";
  }

  Workspace workspace_;
};

TEST_P(DeviceProcess, HostCodeCannotHideAKernelsFinding) {
  EXPECT_THAT(error_kinds(run("silences_its_channel")), ElementsAre("global-race"));
}

TEST_P(DeviceProcess, HostCodeCannotForgeACounter) {
  workspace_.write("forged", channel::encode(Profile{{{.name = "fill", .launches = 99}}}));
  const Json result = run("forges_a_profile", {"--profile"});
  EXPECT_THAT(error_kinds(result), testing::IsEmpty());
  EXPECT_EQ(result.at("profile").at("kernels").at(0).at("launches"), 1);
}

TEST_P(DeviceProcess, ALaunchThatIsTooLargeIsUngradedUnlessItShowsAFault) {
  EXPECT_EQ(run("too_large", {"--budget", "100000"}).at("status"), "ungraded");
  EXPECT_THAT(error_kinds(run("too_large_and_wrong", {"--budget", "100000"})),
              ElementsAre("out-of-bounds"));
}

TEST_P(DeviceProcess, WaitingForManyShortKernelsIsNotSleeping) {
  EXPECT_EQ(run("many_short_kernels", {"--seconds", "1"}).at("findings"), Json::array());
}

TEST_P(DeviceProcess, HostCodeCannotLiftTheBudget) {
  const Json findings = run("lifts_its_budget", {"--budget", "100000"}).at("findings");
  ASSERT_EQ(findings.size(), 1) << findings;
  EXPECT_EQ(findings[0]["kind"], "timeout");
  EXPECT_EQ(findings[0]["thread"]["kernel"], "count_for_ever");
}

TEST_P(DeviceProcess, AMalformedMessageEndsTheRun) {
  const Json result = run("writes_to_the_link");
  ASSERT_THAT(error_kinds(result), ElementsAre("crash"));
  EXPECT_THAT(result["findings"][0]["message"].get<std::string>(), HasSubstr("malformed message"));
  EXPECT_THAT(result.dump(), testing::Not(HasSubstr("went on\\n")));
}

TEST_P(DeviceProcess, OnlyTheProgramsOwnMemoryIsCharged) {
  EXPECT_EQ(run("uses_64_mib", {"--memory", "160"}).at("findings"), Json::array());
  EXPECT_THAT(error_kinds(run("uses_256_mib", {"--memory", "160"})), ElementsAre("memory-limit"));
}

TEST_P(DeviceProcess, KernelsAndCallbacksRunBesideTheHost) {
  EXPECT_EQ(run("runs_beside_the_host").at("findings"), Json::array());
  EXPECT_THAT(error_kinds(run("waits_for_a_flag_that_nobody_sets")), ElementsAre("deadlock"));
}

TEST_P(DeviceProcess, ItsCrashIsOurFailure) {
  EXPECT_THAT(failure_with_device("kill -SEGV $$"), HasSubstr("the virtual GPU failed"));
  EXPECT_THAT(failure_with_device("echo a broken table >&2; exit 1"), HasSubstr("a broken table"));
  EXPECT_THAT(failure_with_device("exit 0"), HasSubstr("its report is incomplete"));
}

TEST_P(DeviceProcess, ItsWantOfMemoryIsOurFailure) {
  EXPECT_THAT(failure_with_device("text=x; while :; do text=$text$text; done"),
              HasSubstr("the virtual GPU failed: its process used more than 20 MiB"));
}

INSTANTIATE_TEST_SUITE_P(Sandboxes, DeviceProcess,
                         testing::Values(sandbox::Mechanism::bubblewrap,
                                         sandbox::Mechanism::landlock),
                         [](const auto& each) {
                           return std::string(sandbox::name_of(each.param));
                         });

}  // namespace
}  // namespace warpgrade::test
