#pragma once

// Times as people type them and as course platforms write them. ICU supplies the zones, and the
// names of months in every language.

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace warpgrade::calendar {

/// Seconds since 1970, in UTC.
using Time = int64_t;

/// Its message is the cause, worded to follow the text in quotes.
class BadTime : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// "UTC", or a name such as "Europe/Moscow". An abbreviation such as CST is none: it has several
/// meanings, and ignores summer time.
bool is_zone(std::string_view name);

/// Reads "2026-03-01 23:59", "1.3.2026 23:59", "Sunday, 1 March 2026, 11:59 PM" and the like,
/// with or without an offset or a zone after it. A date alone is the last minute of that day.
/// `zone` is for text that states none. Throws BadTime, also where the text has two readings.
Time parse_time(std::string_view text, const std::string& zone);

/// "2026-03-01 23:59 +03:00", with seconds unless they are 0.
std::string format_time(Time time, const std::string& zone);

/// The days begun from one time to a later one, by the clocks of the zone.
int days_begun(Time from, Time to, const std::string& zone);

}  // namespace warpgrade::calendar
