#include "calendar/calendar.h"

#include <gmock/gmock.h>

namespace warpgrade::calendar {
namespace {

std::string in_utc(std::string_view text) try {
  return format_time(parse_time(text, "Europe/Moscow"), "UTC");
} catch (const BadTime& bad) {
  return bad.what();
}

TEST(Calendar, ReadsWhatPeopleAndPlatformsWrite) {
  for (const char* text :
       {"2026-03-14 23:59", "2026-03-14", "2026/3/14 23:59:00", "14.03.2026 23:59",
        "14/3/2026 23:59", "3/14/2026 11:59\u202fPM", "2026-03-14T20:59:00Z",
        "2026-03-14 12:59:00.25 -08:00", "2026-03-14 22:59 UTC+2", "2026-03-15 02:29 +0530",
        "2026-03-14 16:59 America/New_York", "Saturday, 14 March 2026, 11:59 PM",
        "Mar 14, 2026 at 11:59pm", "14-Mar-2026", "суббота, 14 марта 2026, 23:59",
        "Samstag, 14. März 2026, 23:59", "sábado, 14 de marzo de 2026, 23:59",
        "2026年03月14日 星期六 23:59"}) {
    EXPECT_EQ(in_utc(text), "2026-03-14 20:59 +00:00") << text;
  }
  EXPECT_EQ(in_utc("1.2.2026 12:05 AM UTC"), "2026-02-01 00:05 +00:00");
}

TEST(Calendar, RefusesWhatHasTwoReadingsOrNone) {
  for (const auto& [text, cause] :
       std::map<std::string, std::string>{{"1/2/2026 10:00", "day or its month first"},
                                          {"14.03.26", "four digits"},
                                          {"46095.5", "four digits"},
                                          {"2026-02-30", "no day"},
                                          {"2026-03-14 25:00", "no valid time"},
                                          {"2026-03-14 10:00 CST", "no zone"},
                                          {"2026-03-14 10:00 Europe/Moskau", "unknown zone"},
                                          {"2026-03-14 2359", "no date"},
                                          {"", "four digits"}}) {
    EXPECT_THAT(in_utc(text), ::testing::HasSubstr(cause)) << text;
  }
}

TEST(Calendar, ADayIsOneByTheClockWhenSummerTimeEnds) {
  const std::string zone = "Europe/Berlin";
  const Time due = parse_time("2026-10-24 23:59", zone);
  EXPECT_EQ(days_begun(due, parse_time("2026-10-25 23:59", zone), zone), 1);
  EXPECT_EQ(days_begun(due, parse_time("2026-10-26 00:00", zone), zone), 2);
}

}  // namespace
}  // namespace warpgrade::calendar
