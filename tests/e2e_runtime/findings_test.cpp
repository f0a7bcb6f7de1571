#include "support/fault_cases.h"

namespace warpgrade::test {
namespace {

class RuntimeFinding : public testing::TestWithParam<FaultCase> {};

TEST_P(RuntimeFinding, IsMadeForTheFaultAndNotForItsTwin) {
  expect_finding_only_for_the_fault(GetParam());
}

INSTANTIATE_TEST_SUITE_P(Cases, RuntimeFinding,
                         testing::ValuesIn(read_fault_cases_in(source_dir() /
                                                               "tests/e2e_runtime/cases")),
                         [](const auto& each) { return each.param.name; });

INSTANTIATE_TEST_SUITE_P(Libraries, RuntimeFinding,
                         testing::ValuesIn(read_fault_cases(source_dir() /
                                                            "tests/e2e_runtime/library_cases.cu")),
                         [](const auto& each) { return each.param.name; });

INSTANTIATE_TEST_SUITE_P(
    TwoDevices, RuntimeFinding,
    testing::ValuesIn(read_fault_cases(source_dir() / "tests/e2e_runtime/two_devices.cu", 2)),
    [](const auto& each) { return each.param.name; });

}  // namespace
}  // namespace warpgrade::test
