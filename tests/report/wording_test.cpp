#include "report/wording.h"

#include <gtest/gtest.h>

#include "report/sample_class.h"

namespace warpgrade::report {
namespace {

TEST(Wording, SumsTheUnmeasuredPointsOfOneStudentByCause) {
  model::Submission one = test::student("student-01", 100);
  EXPECT_EQ(describe_unmeasured(test::class_of({one})), "");
  one.tests.push_back({{.name = "secret", .unmeasured_points = 10, .note = "needs the seed"}});
  one.tests.push_back({{.name = "huge", .unmeasured_points = 5, .note = "needs a GPU"}});
  one.speed.push_back({{.name = "timed", .unmeasured_points = 20, .note = "needs a GPU"}});
  EXPECT_EQ(describe_unmeasured(test::class_of({one, one, test::ungraded_student("student-02")})),
            "Not measured, and left out of the maximum: 25 points (needs a GPU); 10 points (needs "
            "the seed).");
}

}  // namespace
}  // namespace warpgrade::report
