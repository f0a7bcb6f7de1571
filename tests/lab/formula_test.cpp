#include "lab/measures.h"
#include "lab/scratch_lab.h"

namespace warpgrade::lab {
namespace {

const Values kSomeValues = {{"loads", 1300}, {"cells", 10}, {"order", 64}, {"zero", 0}};

TEST(Formula, FollowsTheUsualPrecedence) {
  EXPECT_EQ(Formula("2 + 3*cells - 8 / 4 / 2").value(kSomeValues), 31);
  EXPECT_EQ(Formula("(2 + 3) * (cells-1e1+0.5)").value(kSomeValues), 2.5);
  EXPECT_EQ(Formula("zero / zero").value(kSomeValues), 0);
  EXPECT_THAT(Formula("loads / cells").names(), ElementsAre("loads", "cells"));
}

TEST(Condition, ComparesAndJoins) {
  const auto met = [](std::string_view text) { return Condition(text).check(kSomeValues).met; };
  EXPECT_TRUE(met("cells <= 10 and cells >= 10 and cells == 10"));
  EXPECT_TRUE(met("cells != 9 and cells != 11"));
  EXPECT_FALSE(met("cells != 10"));
  EXPECT_FALSE(met("cells < 10 or cells > 10"));
  EXPECT_TRUE(met("cells > 1 or zero > 1 and zero > 2"));
  EXPECT_FALSE(met("(cells > 1 or zero > 1) and zero > 2"));
  EXPECT_TRUE(met("zero > 1 or order > 1"));
  EXPECT_FALSE(met("loads / zero <= 1e9"));
  EXPECT_TRUE(Condition().check({}).met);
}

TEST(Condition, ExplainsWhatDecidedIt) {
  const auto why = [](std::string_view text) {
    return Condition(text).check(kSomeValues).explanation;
  };
  EXPECT_EQ(why("cells > 0 and loads / cells <= order / 4"),
            "loads / cells is 130, and must be at most 16 (order / 4)");
  EXPECT_EQ(why("loads < 5 or zero > 0.5"),
            "loads is 1,300, and must be below 5; or zero is 0, and must be above 0.5");
  EXPECT_EQ(why("cells >= 2"), "cells is 10, which is at least 2");
}

TEST(Condition, RefusesWhatItCannotRead) {
  const auto error = [](const std::string& text) { return error_of([&] { Condition{text}; }); };
  EXPECT_EQ(error("loads"), "expected a comparison, such as 'loads > 0'");
  EXPECT_EQ(error("(loads > 1"), "expected ')' at the end");
  EXPECT_EQ(error("loads = 1"), "expected one of + - * / < <= == != >= > and or at '= 1'");
  EXPECT_EQ(error("1 < loads < 3"), "'<' needs a number on each side, and '1 < loads' is not one");
  EXPECT_THAT(error("loads and cells > 1"), HasSubstr("'and' needs a comparison"));
  EXPECT_THAT(error(std::string(100000, '(')), HasSubstr("1000 characters at most"));
  EXPECT_THAT(error_of([] { Formula{"1 < 2"}; }), HasSubstr("not a comparison"));
}

TEST(Formula, NamesMayStartLikeASpecialNumber) {
  EXPECT_EQ(Formula("influx + nanos").value({{"influx", 1}, {"nanos", 2}}), 3);
}

TEST(RunValues, SumsKernelsAndAddsSizesAndParameters) {
  Profile profile;
  profile.kernels = {{.launches = 1, .shared_bytes = 64, .counters = {.global_loads = 5}},
                     {.launches = 2, .shared_bytes = 16, .counters = {.global_loads = 7}}};
  profile.transfers.bytes_to_host = 40;
  const Values values =
      run_values({.params = {{"n", "12"}, {"pattern", "flat"}}}, {.outputs = 10}, profile);
  EXPECT_EQ(values.at("launches"), 3);
  EXPECT_EQ(values.at("global_loads"), 12);
  EXPECT_EQ(values.at("shared_bytes"), 64);
  EXPECT_EQ(values.at("bytes_to_host"), 40);
  EXPECT_EQ(values.at("outputs"), 10);
  EXPECT_EQ(values.at("n"), 12);
  EXPECT_FALSE(values.contains("pattern"));
}

}  // namespace
}  // namespace warpgrade::lab
