#include "support/fault_cases.h"

namespace warpgrade::test {
namespace {

class KernelFinding : public testing::TestWithParam<FaultCase> {};

TEST_P(KernelFinding, IsMadeForTheFaultAndNotForItsTwin) {
  expect_finding_only_for_the_fault(GetParam());
}

INSTANTIATE_TEST_SUITE_P(Cases, KernelFinding,
                         testing::ValuesIn(read_fault_cases(source_dir() /
                                                            "tests/e2e_engine/cases.cu")),
                         [](const auto& each) { return each.param.name; });

INSTANTIATE_TEST_SUITE_P(Causes, KernelFinding,
                         testing::ValuesIn(read_fault_cases_in(source_dir() /
                                                               "tests/e2e_engine/causes")),
                         [](const auto& each) { return each.param.name; });

}  // namespace
}  // namespace warpgrade::test
