#include <gmock/gmock.h>

#include "support/grade.h"

namespace warpgrade::test {
namespace {

using testing::HasSubstr;

TEST(Doctor, PassesOverACompilerThatDoesNotWorkAndSaysNoIfItIsTheOnlyOne) {
  Workspace here;
  const fs::path broken =
      here.write("bin/g++", "#!/bin/sh\n[ \"$1\" = --version ] && echo 'g++ 99.1.0'\n");
  fs::permissions(broken, fs::perms::owner_all);
  here.environment["PATH"] = broken.parent_path().string() + ":" + std::getenv("PATH");
  here.environment["CUDA_VISIBLE_DEVICES"] = "";
  const Outcome with_a_choice = here.grade({"doctor"});
  EXPECT_THAT(with_a_choice.out, HasSubstr("yes  virtual GPU"));
  EXPECT_THAT(with_a_choice.out, testing::Not(HasSubstr("99.1.0")));

  here.environment["WARPGRADE_CXX"] = broken;
  const Outcome with_none = here.grade({"doctor"});
  EXPECT_EQ(with_none.status, 3) << with_none;
  EXPECT_THAT(with_none.out, HasSubstr("no   virtual GPU"));
}

}  // namespace
}  // namespace warpgrade::test
