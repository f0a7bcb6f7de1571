#pragma once

// Private to this module: what it asks of ICU.

#include <string>
#include <vector>

#include "calendar/calendar.h"

namespace warpgrade::calendar {

/// Without case, and with every kind of blank as a plain one.
std::string folded(std::string_view text);

/// Seconds that the zone's clocks are ahead of UTC.
int offset_at(Time time, const std::string& zone);

/// From 1 to 12, in the language that knows most of these folded words. 0 if none is a month.
/// Throws BadTime if languages disagree.
int month_among(const std::vector<std::string>& words);

}  // namespace warpgrade::calendar
