#include <gtest/gtest.h>

#include <algorithm>

#include "support/grade.h"

namespace warpgrade::test {
namespace {

Words shipped_labs() {
  Words names;
  for (const fs::directory_entry& entry : fs::directory_iterator(source_dir() / "labs")) {
    if (fs::exists(entry.path() / "lab.yaml")) names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

class ShippedLab : public ::testing::TestWithParam<std::string> {};

TEST_P(ShippedLab, Verifies) {
  const Outcome outcome = Workspace().grade({"verify", GetParam(), "--backend", "cpu"});
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_EQ(outcome.out.find("  warn  "), std::string::npos) << outcome;
}

INSTANTIATE_TEST_SUITE_P(All, ShippedLab, ::testing::ValuesIn(shipped_labs()), [](const auto& lab) {
  std::string name = lab.param;
  std::ranges::replace(name, '-', '_');
  return name;
});

}  // namespace
}  // namespace warpgrade::test
