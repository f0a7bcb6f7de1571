#include "calendar/calendar.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <ctime>
#include <optional>

#include "base/text.h"
#include "calendar/locale_data.h"

namespace warpgrade::calendar {
namespace {

constexpr Time kDay = Time{24} * 60 * 60;
constexpr std::string_view kDigits = "0123456789";

[[noreturn]] void refuse(std::string_view cause) {
  throw BadTime(fmt::format("{}: write it as 2026-03-01 23:59", cause));
}

bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::string_view take_digits(std::string_view& text, size_t most = 9) {
  const std::string_view digits = text.substr(0, std::min(text.find_first_not_of(kDigits), most));
  text.remove_prefix(digits.size());
  return digits;
}

int take_number(std::string_view& text, int most) {
  const std::string digits(take_digits(text, 2));
  if (digits.empty() || std::stoi(digits) > most) refuse("has no valid time of day");
  return std::stoi(digits);
}

/// The first second of the day, as if the zone were UTC.
Time read_date(std::string_view text) {
  const bool dotted = std::ranges::count(text, '.') >= 2;
  std::vector<int> numbers;
  std::vector<std::string> words;
  while (!text.empty()) {
    const auto in_word = [](unsigned char c) { return c >= 0x80 || std::isalpha(c) != 0; };
    const size_t letters = std::ranges::find_if_not(text, in_word) - text.begin();
    if (const std::string digits(take_digits(text)); !digits.empty()) {
      numbers.push_back(std::stoi(digits));
      continue;
    }
    if (letters > 0) words.emplace_back(text.substr(0, letters));
    text.remove_prefix(std::max<size_t>(letters, 1));
  }
  const auto year = std::ranges::find_if(numbers, [](int n) { return n >= 1990 && n <= 2200; });
  if (year == numbers.end()) refuse("is no date with a year of four digits");
  const bool year_first = year == numbers.begin();
  std::tm date{.tm_year = *year - 1900};
  numbers.erase(year);
  int month = numbers.size() == 1 ? month_among(words) : 0;
  if (numbers.size() == 2) {
    const bool open = numbers[0] <= 12 && numbers[1] <= 12 && numbers[0] != numbers[1];
    if (open && !year_first && !dotted) refuse("may have its day or its month first");
    if (year_first || (!dotted && numbers[1] > 12)) std::swap(numbers[0], numbers[1]);
    month = numbers[1];
  }
  if (month == 0) refuse("is no date");
  date.tm_mon = month - 1;
  date.tm_mday = numbers[0];
  const Time start = ::timegm(&date);
  if (date.tm_mon != month - 1 || date.tm_mday != numbers[0]) refuse("is no day of the calendar");
  return start;
}

/// Seconds into the day.
Time take_clock(std::string_view& text) {
  int hour = take_number(text, 24);
  take(text, ":");
  Time seconds = Time{60} * take_number(text, 59);
  if (take(text, ":")) seconds += take_number(text, 60);
  if (take(text, ".")) take_digits(text);
  text = trim(text);
  const bool morning = take(text, "am") || take(text, "a.m.");
  if (morning || take(text, "pm") || take(text, "p.m.")) {
    if (hour > 12) refuse("has no valid time of day");
    hour = hour % 12 + (morning ? 0 : 12);
  }
  return Time{3600} * hour + seconds;
}

/// "z", "utc", "+03:00", "utc+3" or nothing.
std::optional<int> read_offset(std::string_view text) {
  text = trim(text);
  if (text.empty()) return std::nullopt;
  if (take(text, "z") || take(text, "utc") || take(text, "gmt")) text = trim(text);
  int offset = 0;
  if (const bool behind = take(text, "-"); behind || take(text, "+")) {
    offset = 3600 * take_number(text, 14);
    if (take(text, ":") || !text.empty()) offset += 60 * take_number(text, 59);
    if (behind) offset = -offset;
  }
  if (!text.empty()) {
    throw BadTime("ends in no zone: write one such as Europe/Moscow, or an offset such as +03:00");
  }
  return offset;
}

}  // namespace

Time parse_time(std::string_view text, const std::string& zone) {
  text = trim(text);
  std::string own_zone = zone;
  const std::string_view last = text.substr(text.rfind(' ') + 1);
  if (is_zone(last)) {
    own_zone = last;
    text.remove_suffix(last.size());
  } else if (last.find('/') != std::string_view::npos && std::isalpha(last[0] & 0xff) != 0) {
    throw BadTime("ends in an unknown zone: write one such as Europe/Moscow");
  }
  const std::string plain = folded(text);
  const size_t colon = plain.find(':');
  Time wall = 0;
  if (colon == std::string::npos) {
    wall = read_date(plain) + kDay - 60;
  } else {
    const size_t clock = colon == 0 ? 0 : plain.find_last_not_of(kDigits, colon - 1) + 1;
    std::string_view rest = std::string_view(plain).substr(clock);
    wall = read_date(plain.substr(0, clock)) + take_clock(rest);
    if (const std::optional<int> offset = read_offset(rest)) return wall - *offset;
  }
  if (own_zone.empty()) throw BadTime("has no zone: add one such as Europe/Moscow, or +03:00");
  return wall - offset_at(wall - offset_at(wall, own_zone), own_zone);
}

std::string format_time(Time time, const std::string& zone) {
  const int offset = offset_at(time, zone);
  const std::time_t wall = time + offset;
  std::tm parts{};
  ::gmtime_r(&wall, &parts);
  return fmt::format("{}-{:02}-{:02} {:02}:{:02}{} {}{:02}:{:02}", parts.tm_year + 1900,
                     parts.tm_mon + 1, parts.tm_mday, parts.tm_hour, parts.tm_min,
                     parts.tm_sec == 0 ? "" : fmt::format(":{:02}", parts.tm_sec),
                     offset < 0 ? '-' : '+', std::abs(offset) / 3600, std::abs(offset) / 60 % 60);
}

int days_begun(Time from, Time to, const std::string& zone) {
  const Time passed = to + offset_at(to, zone) - from - offset_at(from, zone);
  return std::max<Time>(1, (passed + kDay - 1) / kDay);
}

}  // namespace warpgrade::calendar
